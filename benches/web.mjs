// `hill` in Chromium at 1280x720, beside the native build under Xvfb. docs/web.md has the command.
//
// Each side drives for ten seconds. What is compared is the time of the thread that draws, for each
// frame. In the browser that is the page's animation callback, with its present, and what the page
// spends on the worker's messages.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Browser, eventually } from "../tests/web/browser.mjs";

const [site, native] = process.argv.slice(2);
const [WIDTH, HEIGHT, SECONDS] = [1280, 720, 10];

/** Back and forth, so that the car stays on its wheels and the whole picture keeps moving. */
async function drive(hold) {
  for (let second = 0; second < SECONDS; second++) await hold(second % 3 < 2 ? "Right" : "Left");
}

async function inBrowser() {
  const browser = await Browser.start(site);
  const page = await browser.open({
    width: WIDTH,
    height: HEIGHT,
    prepare: () => {
      window.presented = [];
      let hasPresented = false;
      const [request, put] = [requestAnimationFrame, CanvasRenderingContext2D.prototype.putImageData];
      CanvasRenderingContext2D.prototype.putImageData = function (...args) {
        hasPresented = true;
        put.apply(this, args);
      };
      let receiving = 0;
      window.Worker = class extends Worker {
        set onmessage(receive) {
          super.onmessage = (event) => {
            const began = performance.now();
            receive(event);
            receiving += performance.now() - began;
          };
        }
      };
      window.requestAnimationFrame = (frame) => request((at) => {
        const began = performance.now();
        frame(at);
        if (!hasPresented) return;
        window.presented.push({ at, took: performance.now() - began + receiving });
        [hasPresented, receiving] = [false, 0];
      });
    },
  });
  await eventually("it has started", () => page.run(() => window.presented?.length));
  await page.press("Enter");
  await sleep(3000);
  await page.run(() => { window.presented = []; });
  await drive(async (key) => {
    await page.key("keyDown", `Arrow${key}`);
    await sleep(1000);
    await page.key("keyUp", `Arrow${key}`);
  });
  const frames = await page.run(() => window.presented);
  await browser.close();
  const fps = ((frames.length - 1) * 1000) / (frames.at(-1).at - frames[0].at);
  return { fps, millis: frames.reduce((sum, frame) => sum + frame.took, 0) / frames.length };
}

async function natively() {
  const xdotool = (args) => execFileSync("xdotool", args.split(" "), { encoding: "utf8" }).trim();
  const data = mkdtempSync(join(tmpdir(), "tickframe-"));
  const game = spawn(native, { stdio: "ignore", env: { ...process.env, XDG_DATA_HOME: data } });
  const window = xdotool("search --sync --onlyvisible --name ^Hill");
  xdotool(`windowsize --sync ${window} ${WIDTH} ${HEIGHT} windowfocus --sync ${window} sleep 1 key Return sleep 3`);
  const used = () => parseInt(readFileSync(`/proc/${game.pid}/task/${game.pid}/schedstat`, "utf8")) / 1e6;
  const [before, began] = [used(), performance.now()];
  await drive((key) => xdotool(`keydown ${key} sleep 1 keyup ${key}`));
  const millis = (used() - before) / (((performance.now() - began) * 60) / 1000);
  game.kill();
  rmSync(data, { recursive: true });
  return millis;
}

console.log("| Frames a second | A frame in Chromium | Native | Ratio |\n| ---: | ---: | ---: | ---: |");
for (let round = 0; round < 3; round++) {
  const [{ fps, millis }, ours] = [await inBrowser(), await natively()];
  console.log(`| ${fps.toFixed(1)} | ${millis.toFixed(2)} ms | ${ours.toFixed(2)} ms | ${(millis / ours).toFixed(2)} |`);
}
