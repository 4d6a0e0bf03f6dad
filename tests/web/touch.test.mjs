// `touch.rs` with real touch events, and what a game leaves to the browser. `scripts/test-web` runs it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually } from "./browser.mjs";
import { inBrowser, offeredRecording, says } from "./support.mjs";

const [RED, GREEN, BLUE, BLACK, WHITE] = [0xff0000, 0x00ff00, 0x0000ff, 0, 0xffffff];

/** At 400 by 300 a metre is 30 pixels, and these are the middles of the controls. */
const [STICK, DROP, PAUSE] = [{ x: 84, y: 239 }, { x: 346, y: 236 }, { x: 366, y: 34 }];

/** The recording that the page offers once the game has ended. */
async function recording(page) {
  await says(page, "The game has ended");
  return offeredRecording(page);
}

const showsControls = (page, scale) => eventually("the controls show", () => page.run(
  (x, y) => document.getElementById("game").getContext("2d").getImageData(x, y, 1, 1).data[0] < 200,
  scale * (PAUSE.x + 15), scale * PAUSE.y));

inBrowser("two fingers, a stick and a button play a game in a worker, whose recording replays natively", async (browser) => {
  const page = await browser.open({ link: "?touch" });
  const shows = (x, y, color) => page.shows(2 * x, 2 * y, color);
  await shows(200, 60, RED);
  await shows(10, 10, GREEN);
  await shows(PAUSE.x + 15, PAUSE.y, WHITE);

  const first = { id: 1, x: 50, y: 100 };
  await page.touch("touchStart", [first]);
  await page.touch("touchStart", [first, { id: 2, x: 340, y: 100 }]);
  await shows(50, 100, BLUE);
  await shows(340, 100, GREEN);
  await page.touch("touchMove", [first, { id: 2, x: 280, y: 140 }]);
  await shows(280, 140, GREEN);
  await page.touch("touchEnd");
  await showsControls(page, 2);

  await page.touch("touchStart", [{ id: 1, ...STICK }]);
  const pushed = { id: 1, x: STICK.x + 60, y: STICK.y };
  await page.touch("touchMove", [pushed]);
  await page.touch("touchStart", [pushed, { id: 2, ...DROP }]);
  await shows(300, 60, RED);
  await shows(200, 262, BLACK);
  await shows(50, 100, BLUE);
  await page.touch("touchEnd");
  await page.touch("touchStart", [{ id: 1, ...PAUSE }]);

  const text = await recording(page);
  assert.equal(text.match(/^finger-down /gm).length, 2);
  assert.equal(text.match(/^button-down Left$/gm).length, 1, "a finger on a control is not the pointer");
  const path = join(browser.profile, "run.tfr");
  await writeFile(path, text);
  const { stdout, stderr } = spawnSync(process.env.NATIVE, ["touch", path], { encoding: "utf8" });
  assert.equal(stdout.trim(), text.match(/hash (\w+)\nend\n$/)[1], stderr);
}, 2);

inBrowser("a phone shows the controls before it is touched", async (browser) => {
  const prepare = () => {
    const real = matchMedia;
    window.matchMedia = (query) => real(query === "(pointer: coarse)" ? "all" : query);
  };
  const page = await browser.open({ link: "?touch", prepare });
  await page.shows(200, 60, RED);
  await showsControls(page, 1);
});

inBrowser("reloading, zooming and the address bar are left to the browser", async (browser) => {
  const page = await browser.open();
  await page.shows(200, 60, RED);
  // Real ones would reload the page. The browser acts on those that nobody cancels.
  const isCancelled = (init) => page.run((init) => {
    const [Kind, type] = init.code ? [KeyboardEvent, "keydown"] : [WheelEvent, "wheel"];
    return !document.getElementById("game").dispatchEvent(new Kind(type, { ...init, bubbles: true, cancelable: true }));
  }, init);
  const ctrl = (code, key) => ({ code, key, ctrlKey: true });
  for (const event of [
    { code: "F5", key: "F5" }, { code: "F12", key: "F12" }, { code: "KeyR", key: "r", metaKey: true },
    ctrl("KeyR", "r"), ctrl("KeyR", "к"), ctrl("KeyL", "l"), ctrl("Equal", "="), ctrl("NumpadSubtract", "-"),
    ctrl("Digit0", "0"), { deltaY: 100, ctrlKey: true },
  ]) assert.equal(await isCancelled(event), false, JSON.stringify(event));
  for (const event of [ctrl("ArrowDown", "ArrowDown"), ctrl("KeyD", "d"), { code: "KeyQ", key: "q" }]) {
    assert.equal(await isCancelled(event), true, JSON.stringify(event));
  }
  await page.press("Escape");
  const text = await recording(page);
  assert.deepEqual(text.match(/^(key-down|wheel) .*/gm), ["Down", "D", "Q", "Escape"].map((key) => `key-down ${key}`));
});

for (const [name, prepare] of Object.entries({
  "is missing, as on an iPhone": () => {
    for (const name of ["requestFullscreen", "webkitRequestFullscreen"]) delete Element.prototype[name];
    for (const name of ["exitFullscreen", "webkitExitFullscreen"]) delete Document.prototype[name];
  },
  "is denied": () => {
    Element.prototype.requestFullscreen = async function () {
      setTimeout(() => this.dispatchEvent(new Event("fullscreenerror")));
      throw new TypeError("denied");
    };
  },
})) {
  inBrowser(`where fullscreen ${name}, the game is told so and goes on`, async (browser) => {
    const page = await browser.open({ prepare });
    await page.shows(200, 60, RED);
    await page.press("KeyF");
    await page.press("KeyS");
    await page.shows(10, 10, GREEN);
    await page.shows(30, 10, BLACK);
  });
}
