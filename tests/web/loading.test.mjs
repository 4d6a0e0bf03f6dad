// What the page says while it downloads a game, and when it cannot.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./browser.mjs";
import { inBrowser, says } from "./support.mjs";

const starts = (page) => eventually("the game has started", async () => (await page.message()) === "");

/** Makes the page's long waits short. */
function hurry() {
  const wait = setTimeout;
  window.setTimeout = (work, millis, ...rest) => wait(work, Math.min(millis, 500), ...rest);
}

inBrowser("a download that stalls shows its bytes and what to do, and can still finish", async (browser) => {
  let open;
  browser.gate = new Promise((resolve) => { open = resolve; });
  browser.files.set("assets.txt", "assets/large.bin\n").set("assets/large.bin", Buffer.alloc(250_000));
  const total = (statSync(join(process.env.SITE, "game_bg.wasm")).size / 1e6).toFixed(2);
  const page = await browser.open({ prepare: hurry });
  await says(page, `Loading… 0.25 of ${total} MB\nNothing is arriving. Check your connection.`);
  open(true);
  await starts(page);
});

inBrowser("a failed download names its file, and its link tries again", async (browser) => {
  browser.gate = false;
  const page = await browser.open();
  await says(page, "game_bg.wasm: the site does not have it\nThe game was not published whole.");
  browser.gate = true;
  await page.run(() => { setTimeout(() => document.querySelector("#message a").click()); });
  await eventually("the game has started", async () => (await page.message().catch(() => null)) === "");
});

inBrowser("a connection that breaks in the middle of a file is reported as that", async (browser) => {
  const [serve] = browser.server.listeners("request");
  browser.server.removeAllListeners("request").on("request", (request, response) => {
    if (!request.url.endsWith(".wasm")) return serve(request, response);
    response.writeHead(200, { "content-length": 2000 }).write(Buffer.alloc(1000), () => response.destroy());
  });
  const page = await browser.open();
  await says(page, "The game could not be loaded");
  assert.match(await page.message(), /game_bg.wasm: the connection failed\nCheck your connection\./);
});
