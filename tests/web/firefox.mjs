// Drives a headless Firefox through WebDriver BiDi, over a WebSocket on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Protocol } from "./protocol.mjs";

/** WebDriver names these keys by characters of Unicode's private area. */
const KEYS = {
  Backspace: "\ue003", Tab: "\ue004", Enter: "\ue006", Escape: "\ue00c", F9: "\ue039",
  ArrowLeft: "\ue012", ArrowUp: "\ue013", ArrowRight: "\ue014", ArrowDown: "\ue015",
};

const preferences = (scale) => ({
  // Firefox looks up no name, and so reaches nothing but the tests' own servers, which go by address.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // As for a player, sound needs a gesture.
  "media.autoplay.default": 1,
  "media.autoplay.block-webaudio": true,
  "dom.w3c_touch_events.enabled": 1,
  "layout.css.devPixelsPerPx": String(scale),
});

export class Firefox {
  static async start(profile, scale, env) {
    if (!globalThis.WebSocket) throw new Error("Firefox needs Node 22, or Node 20 with --experimental-websocket");
    const lines = Object.entries(preferences(scale)).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
    await writeFile(join(profile, "user.js"), lines.join(""));
    const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"];
    // With this variable, Firefox refuses any connection that would leave the machine.
    const options = { stdio: ["ignore", "ignore", "pipe"], env: { ...env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" } };
    const child = spawn(process.env.FIREFOX ?? "firefox-esr", flags, options);
    const socket = new WebSocket(`${await address(child)}/session`);
    const protocol = new Protocol((text) => socket.send(text));
    socket.addEventListener("message", ({ data }) => protocol.receive(data));
    await once(socket, "open");
    await protocol.send("session.new", { capabilities: {} });
    return Object.assign(new Firefox(), { process: child, protocol });
  }

  async newTab() {
    const { context } = await this.protocol.send("browsingContext.create", { type: "tab" });
    return new Tab(this.protocol, context);
  }

  quit() {
    return this.protocol.send("browser.close");
  }
}

/** Where Firefox says that it listens. */
function address(child) {
  return new Promise((resolve, reject) => {
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (data) => {
      log += data;
      const found = log.match(/WebDriver BiDi listening on (\S+)\n/);
      if (found) resolve(found[1]);
    });
    child.on("error", reject).on("exit", () => reject(new Error(`Firefox did not start: ${log}`)));
  });
}

class Tab {
  /** The ids of the fingers that are down. */
  #fingers = new Set();

  constructor(protocol, context) {
    this.context = context;
    this.send = (method, params) => protocol.send(method, { context, ...params });
    this.close = () => this.send("browsingContext.close");
  }

  async navigate(url, prepare) {
    await this.send("script.addPreloadScript", { functionDeclaration: `${prepare}`, contexts: [this.context] });
    await this.send("browsingContext.navigate", { url, wait: "interactive" });
  }

  async evaluate(expression) {
    // BiDi has a form of its own for each type of value, so the value crosses as JSON.
    const { result, exceptionDetails } = await this.send("script.evaluate", {
      expression: `(async () => JSON.stringify({ value: await ${expression} }))()`,
      target: { context: this.context },
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value).value;
  }

  resize(width, height) {
    return this.send("browsingContext.setViewport", { viewport: { width, height } });
  }

  bringToFront() {
    return this.send("browsingContext.activate");
  }

  key(type, code, key) {
    return this.#perform([{ type: "key", id: "keys", actions: [{ type, value: KEYS[code] ?? key }] }]);
  }

  mouse(type, x, y) {
    const button = { mousePressed: [DOWN], mouseMoved: [], mouseReleased: [UP] }[type];
    return this.#perform([{ type: "pointer", id: "mouse", actions: [moveTo({ x, y }), ...button] }]);
  }

  async touch(type, points) {
    const act = (id, ...actions) =>
      this.#perform([{ type: "pointer", id: `finger ${id}`, parameters: { pointerType: "touch" }, actions }]);
    if (type === "touchEnd") {
      for (const id of points.length > 0 ? points.map((point) => point.id) : [...this.#fingers]) {
        if (this.#fingers.delete(id)) await act(id, UP);
      }
      return;
    }
    for (const point of points) {
      await act(point.id, moveTo(point), ...(this.#fingers.has(point.id) ? [] : [DOWN]));
      this.#fingers.add(point.id);
    }
  }

  #perform(actions) {
    return this.send("input.performActions", { actions });
  }
}

const DOWN = { type: "pointerDown", button: 0 };
const UP = { type: "pointerUp", button: 0 };
const moveTo = ({ x, y }) => ({ type: "pointerMove", x, y });
