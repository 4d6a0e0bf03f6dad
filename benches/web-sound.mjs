// The delay from a key to its sound, and the gaps in music, in a browser. docs/sound.md has the command.
//
// Both are read from the samples that reach a private PulseAudio server.

import { setTimeout as sleep } from "node:timers/promises";
import { Browser, eventually } from "../tests/web/browser.mjs";
import { WITHOUT_WORKLETS, openGame, stretches } from "../tests/web/sound.mjs";
import { RATE } from "../tests/web/speakers.mjs";

const SETUPS = {
  "as it is": () => {},
  "with a latencyHint of 87 ms": () => { window.latencyHint = 0.087; },
  "mixed on the page": WITHOUT_WORKLETS,
};

const LOADS = {
  "nothing": () => sleep(1000),
  "stalls of 300 ms": (page) => page.run(() => {
    for (const end = Date.now() + 300; Date.now() < end;);
  }).then(() => sleep(700)),
  "ticks of 2 s": (page) => page.press("KeyT").then(() => sleep(2200)),
  "new sounds of 20 s": (page) => page.press("KeyB").then(() => sleep(1000)),
};

/** In milliseconds, for each of `count` keys. */
async function delays(speakers, page, count) {
  const found = [];
  for (let key = 0; key < count; key++) {
    const start = speakers.now;
    await page.press("Space");
    const onset = () => speakers.heard(start).findIndex((sample) => sample > 0.01);
    await sleep(300);
    await eventually("the key is heard", () => onset() >= 0);
    found.push(Math.round((1000 * onset()) / RATE));
    await sleep(600);
  }
  return found;
}

async function gaps(speakers, page, load) {
  const start = speakers.now;
  while (speakers.now < start + 8 * RATE) await load(page);
  return stretches(speakers.heard(start)).length - 1;
}

for (const [name, prepare] of Object.entries(SETUPS)) {
  const browser = await Browser.start(process.argv[2]);
  try {
    const page = await openGame(browser, prepare);
    const [first, ...later] = await delays(browser.speakers, page, 16);
    later.sort((a, b) => a - b);
    console.log(`${name}: the first sound takes ${first} ms, and later ones ${later[7]} (${later[0]} to ${later[14]})`);
    await page.press("KeyM");
    await sleep(3000);
    for (const [what, load] of Object.entries(LOADS)) {
      console.log(`  gaps in 8 s with ${what}: ${await gaps(browser.speakers, page, load)}`);
    }
  } finally {
    await browser.close();
  }
}
