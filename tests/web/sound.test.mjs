// `sound.rs` in a browser, checked by the samples that reach a sound server.
//
// A busy machine may break up any sound, so each check is tried until it has held once. None can
// hold by luck: a mixer that stands still plays nothing, however often it is asked.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BROWSER, Browser, eventually } from "./browser.mjs";
import { WITHOUT_WORKLETS, openGame, stretches } from "./sound.mjs";
import { RATE } from "./speakers.mjs";

/** `prepare` takes something away from the browser, before the page's own code runs. */
function listening(name, body, prepare = () => {}) {
  test(name, { timeout: 180_000 }, async (context) => {
    const browser = await Browser.start(process.env.SITE);
    context.after(() => browser.close());
    const page = await openGame(browser, prepare);
    /** Repeats `action` until what is heard during it `holds`. */
    const until = async (what, action, holds) => {
      for (const end = Date.now() + 60_000; Date.now() < end;) {
        const start = browser.speakers.now;
        await action();
        if (holds(browser.speakers.heard(start))) return;
      }
      assert.fail(`gave up waiting until ${what}`);
    };
    await body({ browser, page, until });
  });
}

const unbroken = (samples) => Math.max(0, ...stretches(samples));
const wait = (seconds) => () => sleep(1000 * seconds);
const lasts = (seconds) => (samples) => unbroken(samples) >= seconds;
const isSilent = (samples) => samples.length > RATE / 10 && samples.every((it) => Math.abs(it) < 1e-4);

const stall = (page) => () => page.run(() => {
  for (const end = Date.now() + 2000; Date.now() < end;);
});

function hearsBeep(page, until) {
  const press = () => page.press("Space").then(wait(1));
  return until("the beep is whole", press, (samples) => Math.abs(unbroken(samples) - 0.4) < 0.005);
}

listening("the first sound opens the device, and a key is heard as a whole tone", async ({ page, until }) => {
  assert.equal(await page.run(() => window.contexts), 0);
  await hearsBeep(page, until);
  // Again, once the mixer has gone to sleep.
  await until("it is silent", wait(2), isSilent);
  await hearsBeep(page, until);
  assert.deepEqual(await page.run(() => [window.contexts, window.blocks]), [1, 0]);
});

listening("streamed music goes on through a stalled page and a slow tick, but not in a hidden tab", async ({ browser, page, until }) => {
  await page.press("KeyM");
  // This is longer than the part of it that is kept decoded.
  await until("the music plays", wait(2), lasts(1.5));
  await until("it outlasts a stalled page", stall(page), lasts(1.5));
  await until("it outlasts a slow tick", () => page.press("KeyT").then(wait(2)), lasts(1.8));
  await browser.hidePages();
  await until("it stands still", wait(0.5), isSilent);
  await page.bringToFront();
  await until("it goes on", wait(0.5), lasts(0.3));
  await page.press("Escape");
  await until("it ends with the game", wait(0.5), isSilent);
});

listening("with ticks in a worker, new sounds start while the page is stalled", async ({ page, until }) => {
  await page.press("KeyK");
  const clicks = (samples) => stretches(samples).filter((seconds) => seconds > 0.02).length;
  await until("the beat is heard", wait(1), (samples) => clicks(samples) > 0);
  await until("it goes on", stall(page), (samples) => clicks(samples) >= 7);
  await page.press("KeyL");
  await until("a loop plays", wait(0.5), lasts(0.1));
  await page.press("KeyX");
  await until("a panic ends it", wait(0.5), isSilent);
});

listening("with ticks on the page, a loop outlasts a stall, and ends at a panic", async ({ page, until }) => {
  await page.press("KeyL");
  await until("the loop plays", wait(0.5), lasts(0.3));
  await until("it outlasts a stalled page", stall(page), lasts(1.5));
  await page.press("KeyX");
  await until("it ends", wait(0.5), isSilent);
}, () => {
  window.Worker = class extends Worker {
    constructor(url, options) {
      if (options?.name !== "sound") throw new Error("no worker for the ticks");
      super(url, options);
    }
  };
});

listening("a loop that starts before the browser allows sound is heard after a gesture", async ({ page, until }) => {
  await page.press("KeyL");
  await eventually("the context is made", () => page.run(() => window.contexts));
  await until("it is silent", wait(1), isSilent);
  await page.run(() => { delete AudioContext.prototype.resume; });
  await page.press("KeyQ");
  await until("the loop plays", wait(0.5), lasts(0.3));
}, () => {
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      this.suspend();
    }

    resume() {}
  };
});

const LACKS = {
  "worklets, as on plain http": WITHOUT_WORKLETS,
  "a worker that starts": () => {
    window.Worker = class extends Worker {
      constructor() {
        super("missing.js");
      }
    };
  },
};

for (const [what, prepare] of Object.entries(LACKS)) {
  listening(`without ${what}, the page mixes, until all is silent`, async ({ page, until }) => {
    await hearsBeep(page, until);
    await eventually("the mixing ends", async () => {
      const before = await page.run(() => window.blocks);
      await sleep(700);
      return before > 0 && before === (await page.run(() => window.blocks));
    });
  }, prepare);
}

// Firefox ignores the hint.
if (BROWSER === "chromium") {
  const hint = () => { window.latencyHint = 0.087; };
  for (const [where, prepare] of [["a worker", () => {}], ["the page", WITHOUT_WORKLETS]]) {
    listening(`${where} mixes far enough ahead for a device with a long buffer`, async ({ page, until }) => {
      await page.press("KeyL");
      await until("the loop has no gap", wait(2), lasts(1.5));
    }, `() => { (${hint})(); (${prepare})(); }`);
  }
}
