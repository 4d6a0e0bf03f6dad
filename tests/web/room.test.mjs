// `duel.rs` in a browser against the same in a desktop window, through a real relay.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser, eventually } from "./browser.mjs";
import { offeredRecording } from "./support.mjs";

const GREEN = 0x00ff00;

/** Starts a program that `context` ends, and gives the first line that it prints. */
async function start(context, program, args) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  context.after(() => child.kill());
  const [line] = await once(child.stdout.setEncoding("utf8"), "data");
  return line.trim();
}

test("a desktop and a browser play one room, and their recordings replay to one hash", { timeout: 240_000 }, async (context) => {
  const browser = await Browser.start(process.env.SITE);
  context.after(() => browser.close());
  const relay = await start(context, process.env.PROGRAM, ["relay", "--listen", "127.0.0.1:0"]);
  const screen = await start(context, "Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "400x300x24"]);
  const env = { ...process.env, DISPLAY: `:${screen}`, WAYLAND_DISPLAY: "" };
  const paths = ["desktop.tfr", "browser.tfr"].map((name) => join(browser.profile, name));
  const desktop = spawn(process.env.NATIVE, ["duel", paths[0], `${relay}/duel`], { env, stdio: ["ignore", "ignore", "inherit"] });
  context.after(() => desktop.kill());
  const exited = once(desktop, "exit");
  const xdotool = (...args) => spawnSync("xdotool", args, { env }).status === 0;
  await eventually("the window opens", () => xdotool("search", "--onlyvisible", "--name", "Duel", "windowfocus", "--sync"));

  const page = await browser.open({ link: `#room=${relay}/duel` });
  await page.shows(10, 150, GREEN);
  // Both play on while the tab is hidden. The page saves the number of each final tick.
  const recorded = async () => Number((await readFile(paths[0], "utf8")).match(/(?<=^tick )\d+$/gm).pop());
  await browser.hidePages();
  await eventually("the tab is hidden", () => page.run(() => document.hidden));
  const hiddenAt = await recorded();
  await eventually("the desktop has gone on", async () => (await recorded()) > hiddenAt + 180);
  const ticked = () => JSON.parse(localStorage["duel/store.json"]).values.tick;
  await eventually("the page has gone on", async () => (await page.run(ticked)) > hiddenAt + 180);
  await page.bringToFront();

  // A machine that stands still takes no keys, so they are pressed until they have counted.
  const lamp = () => document.getElementById("game").getContext("2d").getImageData(30, 150, 1, 1).data[1];
  await eventually("both have dropped three boxes", async () => {
    xdotool("key", "space");
    await page.press("Space");
    await sleep(200);
    return (await page.run(lamp)) === 255;
  });
  await eventually("the page's game ends", async () => {
    await page.press("Escape");
    return (await page.message())?.includes("The game has ended");
  });
  assert.deepEqual(await exited, [0, null]);

  await writeFile(paths[1], await offeredRecording(page));
  const hashes = paths.map((path) => spawnSync(process.env.NATIVE, ["duel", path], { encoding: "utf8" }).stdout);
  assert.match(hashes[0], /^[0-9a-f]{16}\n$/);
  assert.equal(hashes[1], hashes[0]);
  assert.match(spawnSync(process.env.PROGRAM, ["compare", ...paths], { encoding: "utf8" }).stdout, /they agree/);
});

test("a page whose relay cannot be reached goes on, and keeps its link", { timeout: 120_000 }, async (context) => {
  const browser = await Browser.start(process.env.SITE);
  context.after(() => browser.close());
  // The site's own server, which speaks no WebSocket.
  const link = `#room=ws://127.0.0.1:${browser.server.address().port}/duel`;
  const page = await browser.open({ link });
  await page.shows(2, 2, 0xa01818);
  assert.equal(await page.run(() => location.hash), link);
});
