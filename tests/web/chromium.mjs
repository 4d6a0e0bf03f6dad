// Drives a headless Chromium through the DevTools protocol, over a pipe.

import { spawn } from "node:child_process";
import { Protocol } from "./protocol.mjs";

/** With these, it contacts nothing by itself. */
export const QUIET_FLAGS = [
  "--disable-gpu", "--disable-quic", "--no-first-run",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--autoplay-policy=document-user-activation-required",
  // Chromium refuses to run its sandbox as root.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const KEY_CODES = {
  Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Space: 32, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
  F9: 120,
};

export class Chromium {
  static async start(profile, scale, env) {
    const flags = [...QUIET_FLAGS, "--headless", "--remote-debugging-pipe"];
    flags.push(`--user-data-dir=${profile}`, `--force-device-scale-factor=${scale}`);
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    const child = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio, env });
    const protocol = new Protocol((text) => child.stdio[3].write(`${text}\0`));
    let unread = "";
    child.stdio[4].setEncoding("utf8").on("data", (data) => {
      const messages = (unread + data).split("\0");
      unread = messages.pop();
      for (const text of messages) protocol.receive(text);
    });
    return Object.assign(new Chromium(), { process: child, protocol });
  }

  async newTab() {
    const { targetId } = await this.protocol.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.protocol.send("Target.attachToTarget", { targetId, flatten: true });
    return new Tab(this.protocol, targetId, sessionId);
  }

  quit() {
    return this.protocol.send("Browser.close");
  }
}

class Tab {
  constructor(protocol, targetId, sessionId) {
    this.send = (method, params) => protocol.send(method, params, sessionId);
    this.close = () => protocol.send("Target.closeTarget", { targetId });
  }

  async navigate(url, prepare) {
    await this.send("Page.enable");
    await this.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${prepare})()` });
    await this.send("Page.navigate", { url });
  }

  async evaluate(expression) {
    const { result, exceptionDetails } =
      await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 0, mobile: false });
  }

  bringToFront() {
    return this.send("Page.bringToFront");
  }

  key(type, code, key) {
    const windowsVirtualKeyCode = KEY_CODES[code] ?? key.toUpperCase().charCodeAt(0);
    return this.send("Input.dispatchKeyEvent", { type, code, key, windowsVirtualKeyCode });
  }

  mouse(type, x, y) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
  }

  touch(type, touchPoints) {
    return this.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}
