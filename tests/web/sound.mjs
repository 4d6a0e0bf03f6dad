// What the tests of sound and `benches/web-sound.mjs` share.

import { RATE } from "./speakers.mjs";

export const WITHOUT_WORKLETS = () => { delete BaseAudioContext.prototype.audioWorklet; };

/** Its being there has the probe run `sound.rs`. */
function marker() {
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const format = words(16, (1 << 16) | 1, 8000, 16000, (16 << 16) | 2);
  return Buffer.concat(["RIFF", words(40), "WAVEfmt ", format, "data", words(4, 0)].map((it) => Buffer.from(it)));
}

/** Runs in the page. It counts the blocks that the page's own thread plays, and the contexts. */
function watch() {
  Object.assign(window, { blocks: 0, contexts: 0 });
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (at) {
    window.blocks++;
    start.call(this, at);
  };
  window.AudioContext = class extends AudioContext {
    constructor() {
      super({ latencyHint: window.latencyHint });
      window.contexts++;
    }
  };
}

/** Opens `sound.rs`, and starts to record. `prepare` runs in the page before its own code. */
export async function openGame(browser, prepare) {
  browser.files = new Map([["assets.txt", "assets/sound.wav"], ["assets/sound.wav", marker()]]);
  await browser.speakers.listen();
  const page = await browser.open({ prepare: `() => { (${watch})(); (${prepare})(); }` });
  await page.shows(200, 60, 0xff0000);
  return page;
}

/** The seconds of each stretch that is a sine of 440 Hz, with no sample lost or repeated. */
export function stretches(samples) {
  // In a sine, each sample times this is the sum of its neighbours.
  const factor = 2 * Math.cos((2 * Math.PI * 440) / RATE);
  const lengths = [0];
  for (let index = 2; index < samples.length; index++) {
    const [a, b, c] = samples.subarray(index - 2, index + 1);
    const goesOn = Math.abs(factor * b - a - c) < 0.002 && Math.abs(a) + Math.abs(b) > 0.01;
    if (goesOn) lengths[lengths.length - 1]++;
    else if (lengths.at(-1) > 0) lengths.push(0);
  }
  return lengths.map((frames) => frames / RATE).filter((seconds) => seconds > 0.001);
}
