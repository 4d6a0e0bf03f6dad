// What `probe.rs` plays in a browser, checked by the samples that reach a sound server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser, eventually } from "./browser.mjs";

test("a key is heard as a whole tone", { timeout: 180_000 }, async (context) => {
  const browser = await Browser.start(process.env.SITE);
  context.after(() => browser.close());
  await browser.speakers.listen();
  const page = await browser.open();
  await page.shows(200, 60, 0xff0000);
  // A busy machine may lose part of one, so it is played until 400 ms of 440 Hz have come.
  await eventually("the tone is whole", async () => {
    const start = browser.speakers.now;
    await page.press("Space");
    await sleep(1000);
    const samples = browser.speakers.heard(start).filter((it) => Math.abs(it) > 0.01);
    return Math.abs(samples.filter((sample, index) => sample > 0 && samples[index - 1] < 0).length - 176) <= 2;
  });
  assert.equal(await page.message(), "");
});
