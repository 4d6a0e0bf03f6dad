// `probe.rs` in a browser, with real input events, checked by its pixels. `scripts/test-web` runs it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "./browser.mjs";
import { inBrowser, offeredRecording, says } from "./support.mjs";

const [RED, GREEN, BLUE, BLACK] = [0xff0000, 0x00ff00, 0x0000ff, 0];
const LAMPS = { worker: [50, 10], cue: [70, 10], key: [90, 10], paddle: [110, 10] };

/** At 400 by 300 a metre is 30 pixels, and the paddle starts above the middle. */
async function play(browser, options) {
  const page = await browser.open(options);
  await page.shows(200, 60, RED);
  await eventually("a tick has run", () => page.run(() => "probe/store.json" in localStorage));
  return page;
}

const saved = (page, name) =>
  page.run((name) => JSON.parse(localStorage["probe/store.json"]).values[name], name);

/** Takes the recording that the page offers, and gives it to the native build. */
async function replay(browser, page) {
  const text = await offeredRecording(page);
  const path = join(browser.profile, "run.tfr");
  await writeFile(path, text);
  return { text, ...spawnSync(process.env.NATIVE, [path], { encoding: "utf8" }) };
}

inBrowser("keys and the mouse play a game, whose recording replays natively", async (browser) => {
  const page = await play(browser);
  assert.equal(await page.run(() => document.title), "Tickframe <i>probe</i>");
  assert.equal(await page.message(), "");
  await page.run(() => { document.documentElement.style.cssText = "overflow: auto; padding-bottom: 200vh"; });
  for (const key of ["ArrowDown", "Space", "Space", "Space"]) await page.press(key);
  await page.run(() => { window.scrolled = 0; addEventListener("scroll", () => window.scrolled++); });
  await eventually("the boxes have landed", async () => (await saved(page, "tick")) > 150);
  assert.deepEqual(await page.run(() => [scrollY, window.scrolled]), [0, 0]);
  await page.run(() => { document.documentElement.style.cssText = ""; });

  await page.key("keyDown", "ArrowRight");
  await page.shows(300, 60, RED);
  await page.key("keyUp", "ArrowRight");
  await page.mouse("mousePressed", 60, 120);
  await page.shows(60, 120, BLUE);
  await page.press("Escape");
  await says(page, "The game has ended");

  const { text, stdout, stderr } = await replay(browser, page);
  assert.equal(text.match(/^key-down Space$/gm).length, 3);
  assert.equal(stdout.trim(), text.match(/hash (\w+)\nend\n$/)[1], stderr);
});

inBrowser("the first finger is the pointer", async (browser) => {
  const page = await play(browser);
  const touch = (type, ...touchPoints) => page.touch(type, touchPoints);
  await touch("touchStart", { x: 60, y: 120, id: 1 });
  await page.shows(60, 120, BLUE);
  await touch("touchStart", { x: 60, y: 120, id: 1 }, { x: 340, y: 120, id: 2 });
  await touch("touchMove", { x: 60, y: 180, id: 1 }, { x: 340, y: 130, id: 2 });
  await page.shows(60, 180, BLUE);
});

inBrowser("a pad that is plugged in later steers", async (browser) => {
  const page = await play(browser);
  await page.run(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    window.pad = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [structuredClone(window.pad)];
    dispatchEvent(new Event("gamepadconnected"));
    // A stick is read by its changes.
    setInterval(() => { window.pad.axes[0] = window.pad.axes[0] === -1 ? -0.9 : -1; }, 50);
  });
  await page.shows(100, 60, RED);
});

inBrowser("a saved value outlasts the page, and a newer store is refused in words", async (browser) => {
  const page = await play(browser);
  await page.shows(10, 10, BLACK);
  await page.press("KeyS");
  await page.shows(10, 10, GREEN);
  await page.close();
  const again = await play(browser);
  await again.shows(10, 10, GREEN);
  await again.close();
  const refused = await browser.open({ prepare: () => { localStorage["probe/store.json"] = '{"version": 9}'; } });
  await says(refused, "probe/store.json: was written by a newer release");
});

inBrowser("the picture follows the page's size and fullscreen", async (browser) => {
  const page = await play(browser);
  await page.resize(800, 600);
  await page.shows(400, 120, RED);
  await page.press("KeyF");
  await eventually("it is fullscreen", () => page.run(() => document.fullscreenElement?.id === "game"));
  await page.shows(30, 10, GREEN);
  await sleep(600);
  await page.run(() => document.exitFullscreen());
  await page.shows(30, 10, BLACK);
});

inBrowser("a HiDPI screen gets all its pixels, and a click lands where it points", async (browser) => {
  const page = await browser.open();
  await page.shows(400, 120, RED);
  await page.shows(78, 38, BLACK);
  await page.mouse("mousePressed", 60, 120);
  await page.shows(120, 240, BLUE);
}, 2);

inBrowser("a hidden tab pauses, and goes on when it is back", async (browser) => {
  const page = await play(browser);
  await browser.hidePages();
  await eventually("it is hidden", () => page.run(() => document.hidden));
  // The worker hears of it a moment later.
  const before = await eventually("it stands still", async () => {
    const tick = await saved(page, "tick");
    await sleep(1000);
    return tick === (await saved(page, "tick")) && tick;
  });
  await page.bringToFront();
  await eventually("it goes on", async () => (await saved(page, "tick")) > before + 10);
});

for (const link of ["", "?one-thread"]) {
  const where = link ? "on the page" : "in the worker";
  for (const [key, text] of [["KeyP", "a <b>panic</b>"], ["KeyE", "an <b>error</b>"]]) {
    inBrowser(`${text} ${where} is shown as text, with the recording that leads to it`, async (browser) => {
      const page = await play(browser, { link });
      await page.shows(...LAMPS.worker, link ? BLACK : GREEN);
      await page.press(key);
      await says(page, text);
      assert.equal(await page.run(() => document.querySelector("b")), null);
      const { text: recording, status, stderr } = await replay(browser, page);
      const [, tick] = recording.match(/tick (\d+)\nfailed\n$/);
      assert.notEqual(status, 0);
      assert.ok(stderr.includes(`tick ${tick} failed`) && stderr.includes(text), stderr);
      assert.equal(await saved(page, "tick"), tick - 1);
    });
  }
}

inBrowser("a frame hides the cursor or replaces it with a picture", async (browser) => {
  const page = await play(browser);
  const cursor = () => page.run(() => getComputedStyle(document.getElementById("game")).cursor);
  for (const [key, wanted] of [["KeyN", /^none$/], ["KeyC", /^url\(.*\) 3 2, /]]) {
    await page.key("keyDown", key);
    await eventually(`the cursor is ${wanted}`, async () => wanted.test(await cursor()));
    await page.key("keyUp", key);
    await eventually("the arrow is back", async () => (await cursor()) === "auto");
  }
});

inBrowser("a panic in a frame stops the worker, whose recording is then offered", async (browser) => {
  const page = await play(browser);
  await page.press("KeyX");
  await says(page, "a <b>frame</b>");
  await says(page, "Download the recording");
  const { text, stdout, stderr } = await replay(browser, page);
  assert.equal(stdout.trim(), text.match(/hash (\w+)\nend\n$/)[1], stderr);
});

inBrowser("a tick that never returns holds up no frame", async (browser) => {
  const page = await play(browser);
  await page.press("KeyH");
  await eventually("it hangs", async () => {
    const tick = await saved(page, "tick");
    await sleep(500);
    return tick === (await saved(page, "tick"));
  });
  await page.press("KeyL");
  await page.shows(...LAMPS.key, GREEN);
});

inBrowser("cues, ids from `main`, downloads, seeks and the viewer cross to the worker", async (browser) => {
  const page = await play(browser, {
    prepare: () => {
      HTMLAnchorElement.prototype.click = function () { window.downloaded = this.download; };
    },
  });
  await page.shows(...LAMPS.worker, GREEN);
  await page.press("Space");
  await page.shows(...LAMPS.cue, GREEN);
  await page.key("keyDown", "ArrowRight");
  await page.shows(...LAMPS.paddle, GREEN);
  await page.key("keyUp", "ArrowRight");
  await page.press("KeyD");
  await eventually("the scene is downloaded", async () => (await page.run(() => window.downloaded)) === "probe.json");
  await page.press("KeyB");
  await page.shows(200, 60, RED);
  await page.shows(...LAMPS.paddle, BLACK);

  const corner = () => document.getElementById("game").getContext("2d").getImageData(2, 297, 1, 1).data.join();
  const before = await page.run(corner);
  await page.press("F9");
  await eventually("the timeline shows", async () => (await page.run(corner)) !== before);
});

for (const [why, options] of Object.entries({
  "a browser with no workers": { prepare: () => { delete window.Worker; } },
  "a worker that fails to start": {
    prepare: () => { window.Worker = class extends Worker { constructor() { super("missing.js"); } }; },
  },
  "a `main` that uses the page": { link: "?uses-page" },
  "a `main` that builds another world each time": { link: "?random" },
})) {
  inBrowser(`with ${why}, the game plays on one thread`, async (browser) => {
    const page = await play(browser, options);
    await page.shows(...LAMPS.worker, BLACK);
    await page.key("keyDown", "ArrowRight");
    await page.shows(...LAMPS.paddle, GREEN);
  });
}

inBrowser("a closure runs in a worker, which says nothing more once the world is at rest", async (browser) => {
  const page = await browser.open({
    link: "?glide&idle",
    prepare: () => {
      window.messages = 0;
      window.Worker = class extends Worker {
        constructor(...args) {
          super(...args);
          this.addEventListener("message", () => window.messages++);
        }
      };
    },
  });
  await page.shows(200, 150, 0xffffff);
  const messages = () => page.run(() => window.messages);
  const atRest = await eventually("it rests", async () => {
    const count = await messages();
    await sleep(1000);
    return count === (await messages()) && count;
  });
  await page.press("ArrowRight");
  await page.shows(200, 150, BLACK);
  await eventually("its ticks have come from the worker", async () => (await messages()) > atRest + 20);
});

inBrowser("the page says that it is loading, and that it could not", async (browser) => {
  let refuse;
  browser.gate = new Promise((resolve) => { refuse = () => resolve(false); });
  const page = await browser.open();
  await says(page, "Loading");
  refuse();
  await says(page, "The game could not be loaded");
});

const PICTURE = `assets/art/a b#1?%41 "<b>é'.bmp`;

/** Serves what `gallery.rs` opens: a red pixel, a blue one that a map names, and a tone. */
function serveAssets(browser) {
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
  const bmp = (color) => join("BM", words(58, 0, 54, 40, 1, 1, (24 << 16) | 1, 0, 4, 0, 0, 0, 0, color));
  const tone = Int16Array.from({ length: 2000 }, (_, index) => 9000 * Math.sin(index / 3)).buffer;
  const format = words(16, (1 << 16) | 1, 8000, 16000, (16 << 16) | 2);
  const map = `<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
    <imagelayer name="sky"><image source="../art/./blue.bmp"/></imagelayer></map>`;
  browser.files = new Map([
    [PICTURE, bmp(RED)],
    ["assets/art/blue.bmp", bmp(BLUE)],
    ["assets/levels/one.tmx", map],
    ["assets/tone.wav", join("RIFF", words(4036), "WAVEfmt ", format, "data", words(4000), tone)],
  ]);
  // As an editor on Windows saves it.
  browser.files.set("assets.txt", `\ufeff${[...browser.files.keys()].join("\r\n")}\r\n`);
}

inBrowser("assets open by their names, and a map finds the picture that it names", async (browser) => {
  serveAssets(browser);
  await browser.speakers.listen();
  const page = await browser.open({ link: "?assets" });
  await page.shows(10, 10, RED);
  await page.shows(200, 150, BLUE);
  await eventually("the tone is heard", async () => {
    const start = browser.speakers.now;
    await page.press("Space");
    await sleep(700);
    const peak = browser.speakers.heard(start).reduce((a, b) => Math.max(a, b), 0);
    return Math.abs(peak - 9000 / 32768) < 0.01;
  });
});

inBrowser("an asset that cannot be had is named, as text", async (browser) => {
  const fails = async (text) => {
    const page = await browser.open({ link: "?assets" });
    await says(page, text);
    assert.equal(await page.run(() => document.querySelector("b")), null);
    await page.close();
  };
  await fails("the page has downloaded no assets");
  serveAssets(browser);
  browser.files.set("assets/Tone.wav", browser.files.get("assets/tone.wav"));
  browser.files.set("assets.txt", browser.files.get("assets.txt").replace("tone", "Tone"));
  await fails('assets/tone.wav: no such file; write "Tone.wav" for "tone.wav"');
  browser.files.delete(PICTURE);
  await fails(`The game could not be loaded: ${PICTURE}: the site does not have it`);
});
