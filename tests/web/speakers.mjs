// A private PulseAudio server, so that a test can read the very samples that a browser plays.
// Firefox also starts no sound unless there is a device.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const RATE = 48_000;

export class Speakers {
  #processes = [];
  #heard = [];

  /** The server keeps its files in `folder`. A program that is given `env` plays to it. */
  static async start(folder) {
    const speakers = new Speakers();
    const socket = join(folder, "speakers");
    speakers.env = { ...process.env, PULSE_SERVER: `unix:${socket}`, PULSE_COOKIE: join(folder, "cookie") };
    const server = speakers.#spawn("pulseaudio", [
      "-n", "--exit-idle-time=-1", "--use-pid-file=no",
      `--load=module-null-sink sink_name=out rate=${RATE} format=float32le norewinds=1`,
      `--load=module-native-protocol-unix auth-anonymous=1 socket=${socket}`,
    ], { HOME: folder, XDG_RUNTIME_DIR: folder, XDG_CONFIG_HOME: folder, DBUS_SESSION_BUS_ADDRESS: "disabled:" });
    await once(server, "spawn");
    while (!existsSync(socket)) {
      if (server.exitCode !== null) throw new Error("PulseAudio did not start");
      await sleep(10);
    }
    return speakers;
  }

  /** Starts to record. */
  async listen() {
    const flags = ["--device=out.monitor", `--rate=${RATE}`, "--format=float32le", "--channels=2", "--latency-msec=5"];
    const recorder = this.#spawn("parec", flags);
    this.output = recorder.stdout.on("data", (data) => this.#heard.push(data));
    await new Promise((resolve, reject) => {
      this.output.once("data", resolve);
      recorder.on("error", reject).on("exit", () => reject(new Error("parec could not record")));
    });
  }

  /** The left channel, from the frame `start` of the recording to the present. */
  heard(start = 0) {
    const bytes = Buffer.concat(this.#heard);
    const length = Math.floor(bytes.length / 8) - start;
    return Float32Array.from({ length }, (_, index) => bytes.readFloatLE(8 * (start + index)));
  }

  /** How many frames have been recorded. */
  get now() {
    return Math.floor(this.#heard.reduce((sum, data) => sum + data.length, 0) / 8);
  }

  async close() {
    const running = this.#processes.filter((child) => child.kill());
    await Promise.all(running.map((child) => once(child, "exit")));
  }

  #spawn(program, args, env = {}) {
    const child = spawn(program, args, { env: { ...this.env, ...env }, stdio: ["ignore", "pipe", "ignore"] });
    this.#processes.push(child);
    return child;
  }
}
