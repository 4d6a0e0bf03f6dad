// What the tests of a page share. It is apart from `browser.mjs`, which the benchmarks use too.

import { test } from "node:test";
import { Browser, eventually } from "./browser.mjs";

/** A test with a browser of its own. `scale` is the screen's. */
export function inBrowser(name, body, scale = 1) {
  test(name, { timeout: 180_000 }, async () => {
    const browser = await Browser.start(process.env.SITE, scale);
    await body(browser).finally(() => browser.close());
  });
}

export const says = (page, text) =>
  eventually(`the page says "${text}"`, async () => (await page.message())?.includes(text));

/** The text of the recording that the page offers. */
export const offeredRecording = (page) =>
  page.run(async () => (await fetch(document.querySelector("#message a").href)).text());
