// A headless browser on a site of its own: Chromium, or Firefox with TEST_BROWSER=firefox.

import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Chromium } from "./chromium.mjs";
import { Firefox } from "./firefox.mjs";
import { Speakers } from "./speakers.mjs";

export const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const DRIVERS = { chromium: Chromium, firefox: Firefox };

/** Which browser the tests run in. */
export const BROWSER = process.env.TEST_BROWSER ?? "chromium";
if (!DRIVERS[BROWSER]) throw new Error(`TEST_BROWSER must be chromium or firefox, but is ${BROWSER}`);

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
    try {
      browser.speakers = await Speakers.start(browser.profile);
      browser.driver = await DRIVERS[BROWSER].start(browser.profile, scale, browser.speakers.env);
    } catch (error) {
      await browser.close();
      throw error;
    }
    return browser;
  }

  /** A command in the browser's own protocol, which ties a test to that browser. */
  send(method, params, sessionId) {
    return this.driver.protocol.send(method, params, sessionId);
  }

  /** A new tab with the game. `prepare` runs in the page before any of its own code, and `link` ends its URL. */
  async open({ width = 400, height = 300, prepare = () => {}, link = "" } = {}) {
    const tab = await this.driver.newTab();
    await tab.resize(width, height);
    await tab.navigate(`http://127.0.0.1:${this.server.address().port}/${link}`, prepare);
    return new Page(tab);
  }

  /** Hides every page behind a new, empty tab. */
  async hidePages() {
    await this.driver.newTab();
  }

  async close() {
    if (this.driver) {
      this.driver.quit().catch(() => {});
      await once(this.driver.process, "exit");
    }
    await this.speakers?.close();
    this.server.close();
    await rm(this.profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

class Page {
  #tab;

  constructor(tab) {
    this.#tab = tab;
  }

  /** A command in the browser's own protocol, which ties a test to that browser. */
  send(method, params) {
    return this.#tab.send(method, params);
  }

  close() {
    return this.#tab.close();
  }

  run(code, ...args) {
    return this.#tab.evaluate(`(${code})(...${JSON.stringify(args)})`);
  }

  resize(width, height) {
    return this.#tab.resize(width, height);
  }

  bringToFront() {
    return this.#tab.bringToFront();
  }

  /** `type` is keyDown or keyUp, and `code` is as in a `KeyboardEvent`. */
  key(type, code) {
    const key = code === "Space" ? " " : code.replace(/^(?:Key|Digit)(.)/, (_, letter) => letter.toLowerCase());
    return this.#tab.key(type, code, key);
  }

  async press(code) {
    await this.key("keyDown", code);
    await this.key("keyUp", code);
  }

  /** `type` is mousePressed, mouseMoved or mouseReleased, of the left button. */
  mouse(type, x, y) {
    return this.#tab.mouse(type, x, y);
  }

  /**
   * `type` is touchStart, touchMove or touchEnd, and each point is `{ id, x, y }`. A touchEnd lifts the
   * fingers that it lists, or all of them if it lists none.
   */
  touch(type, points = []) {
    return this.#tab.touch(type, points);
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
