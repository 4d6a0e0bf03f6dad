// A headless Chromium on a site of its own, driven through the DevTools protocol.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--autoplay-policy=document-user-activation-required",
  // Chromium refuses to run its sandbox as root.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Waits for a state. The limit only turns a hang into a failure. */
export async function eventually(what, holds) {
  for (let tries = 0; tries < 3000; tries++) {
    const value = await holds();
    if (value) return value;
    await sleep(20);
  }
  throw new Error(`gave up waiting until ${what}`);
}

export class Browser {
  #waiting = new Map();
  #calls = 0;
  /** The game is not served until this resolves, and not at all if it gives false. */
  gate = true;
  /** Files to serve besides the site's own, by their paths. */
  files = new Map();

  /** `scale` is the screen's, which the protocol cannot fully emulate. */
  static async start(site, scale = 1) {
    const browser = new Browser();
    browser.server = createServer(async (request, response) => {
      const name = decodeURIComponent(request.url.replace(/\?.*/, "").slice(1)) || "index.html";
      const isServed = extname(name) !== ".wasm" || (await browser.gate);
      const body = isServed && (browser.files.get(name) ?? (await readFile(join(site, basename(name))).catch(() => false)));
      response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
      response.end(body || "");
    }).listen(0, "127.0.0.1");
    await once(browser.server, "listening");
    browser.profile = await mkdtemp(join(tmpdir(), "tickframe-"));
    const flags = [...FLAGS, `--user-data-dir=${browser.profile}`, `--force-device-scale-factor=${scale}`];
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    browser.process = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio });
    let unread = "";
    browser.process.stdio[4].setEncoding("utf8").on("data", (data) => {
      const messages = (unread + data).split("\0");
      unread = messages.pop();
      for (const { id, result, error } of messages.map((text) => JSON.parse(text))) {
        browser.#waiting.get(id)?.(result, error);
      }
    });
    return browser;
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#calls;
    this.process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, (result, error) =>
      error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result)));
  }

  /** A new tab with the game. `prepare` runs in the page before any of its own code, and `link` ends its URL. */
  async open({ width = 400, height = 300, prepare = () => {}, link = "" } = {}) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page(this, targetId, sessionId);
    await page.resize(width, height);
    await page.send("Page.enable");
    await page.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${prepare})()` });
    await page.send("Page.navigate", { url: `http://127.0.0.1:${this.server.address().port}/${link}` });
    return page;
  }

  async close() {
    this.send("Browser.close").catch(() => {});
    await once(this.process, "exit");
    this.server.close();
    await rm(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

class Page {
  constructor(browser, targetId, sessionId) {
    this.send = (method, params) => browser.send(method, params, sessionId);
    this.close = () => browser.send("Target.closeTarget", { targetId });
  }

  async run(code, ...args) {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } =
      await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 0, mobile: false });
  }

  /** `code` is as in a `KeyboardEvent`. */
  key(type, code) {
    const named = { Space: 32, Enter: 13, Escape: 27, ArrowLeft: 37, ArrowRight: 39, ArrowDown: 40 };
    const key = code === "Space" ? " " : code.replace(/^Key(.)/, (_, letter) => letter.toLowerCase());
    const windowsVirtualKeyCode = named[code] ?? code.charCodeAt(3);
    return this.send("Input.dispatchKeyEvent", { type, code, key, windowsVirtualKeyCode });
  }

  async press(code) {
    await this.key("keyDown", code);
    await this.key("keyUp", code);
  }

  message() {
    return this.run(() => document.getElementById("message")?.textContent);
  }

  /** Until the canvas has `color`, as 0xRRGGBB, at that physical pixel. */
  shows(x, y, color) {
    const read = (x, y) => {
      const pixel = document.getElementById("game")?.getContext("2d").getImageData(x, y, 1, 1).data;
      return pixel?.[3] ? (pixel[0] << 16) | (pixel[1] << 8) | pixel[2] : -1;
    };
    return eventually(`(${x}, ${y}) is ${color.toString(16)}`, async () => (await this.run(read, x, y)) === color);
  }
}
