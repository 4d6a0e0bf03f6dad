// How evenly a game moves in Chromium under slow ticks, and how soon it answers a key, with its ticks
// in a worker and on one thread. docs/web.md has the command.
//
// It reads the pixels of a real window from Xvfb's frame buffer. The game is tests/web/glide.rs.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, readSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TYPES, eventually } from "../tests/web/browser.mjs";
import { QUIET_FLAGS } from "../tests/web/chromium.mjs";

const [site] = process.argv.slice(2);
const [WIDTH, HEIGHT, PIXELS_A_METRE, FRAME_MILLIS] = [1280, 200, 20, 1000 / 60];
const [ROUNDS, GLIDE_MILLIS] = [3, 11_000];
/** Lag depends on how the ticks happen to fall between the frames, so the page is loaded many times. */
const [LOADS, TURNS] = [8, 20];
/** By this long after a key, any loop shows the square on its new way. */
const SETTLED_MILLIS = 170;

/** Chromium with one page that fills a screen of its own. */
class Screen {
  static async open(url) {
    const screen = new Screen();
    screen.folder = mkdtempSync(join(tmpdir(), "tickframe-"));
    const options = `-displayfd 1 -nolisten tcp -nocursor -screen 0 ${WIDTH}x${HEIGHT}x24 -fbdir`;
    screen.server = spawn("Xvfb", [...options.split(" "), screen.folder], { stdio: ["ignore", "pipe", "ignore"] });
    const [display] = await once(screen.server.stdout, "data");
    screen.env = { ...process.env, DISPLAY: `:${String(display).trim()}`, WAYLAND_DISPLAY: "" };
    // The frame buffer is an XWD file: a header, a table of colours, and the rows.
    const path = join(screen.folder, "Xvfb_screen0");
    const field = (index) => readFileSync(path).readUInt32BE(4 * index);
    screen.middleRow = field(0) + 12 * field(19) + (HEIGHT / 2) * field(12);
    screen.file = openSync(path);
    const window = ["--kiosk", "--test-type", `--window-size=${WIDTH},${HEIGHT}`, "--window-position=0,0"];
    const flags = [...QUIET_FLAGS, ...window, `--user-data-dir=${join(screen.folder, "profile")}`, url];
    screen.browser = spawn(process.env.CHROMIUM ?? "chromium", flags, { env: screen.env, stdio: "ignore" });
    await eventually("the square shows", () => screen.place() !== null);
    await sleep(2000);
    // One process for all keys, since starting one takes longer than the lag.
    screen.keyboard = spawn("xdotool", ["-"], { env: screen.env, stdio: ["pipe", "ignore", "inherit"] });
    screen.keyboard.stdin.write("mousemove 5 5 click 1\n");
    await sleep(500);
    return screen;
  }

  row() {
    const row = Buffer.allocUnsafe(4 * WIDTH);
    readSync(this.file, row, 0, row.length, this.middleRow);
    return row;
  }

  /** The square's centre, which its smoothed edges give to a fraction of a pixel. */
  place(row = this.row()) {
    let [light, moment] = [0, 0];
    for (let x = 0; x < WIDTH; x++) {
      light += row[4 * x + 1];
      moment += x * row[4 * x + 1];
    }
    return Math.abs(light / 255 - PIXELS_A_METRE) < 3 ? moment / light : null;
  }

  /** Gives the time of the press. */
  press(key) {
    const pressed = performance.now();
    this.keyboard.stdin.write(`key --delay 0 ${key}\n`);
    return pressed;
  }

  /** The time and the square's place at each change of the picture. */
  watch(millis) {
    const [seen, pause] = [[], new Int32Array(new SharedArrayBuffer(4))];
    let last = this.row();
    for (const end = performance.now() + millis; performance.now() < end; Atomics.wait(pause, 0, 0, 1)) {
      const [time, row] = [performance.now(), this.row()];
      // A second look tells a row that was caught while it was being copied.
      if (row.equals(last) || !row.equals(this.row())) continue;
      last = row;
      const x = this.place(row);
      if (x !== null) seen.push({ time, x });
    }
    return seen;
  }

  async close() {
    for (const child of [this.keyboard, this.browser, this.server]) {
      child.kill();
      await once(child, "exit");
    }
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A frame is even if the square moves a frame's way, within 10%. It is on time within half a frame. */
function evenness(screen, speed) {
  screen.press("Right");
  screen.watch(2500);
  const seen = screen.watch(GLIDE_MILLIS);
  const steps = seen.slice(1).map((to, index) => ({ way: to.x - seen[index].x, gap: to.time - seen[index].time }));
  const way = (speed * PIXELS_A_METRE * FRAME_MILLIS) / 1000;
  const due = Math.round((seen.at(-1).time - seen[0].time) / FRAME_MILLIS);
  return {
    even: steps.filter((step) => Math.abs(step.way / way - 1) <= 0.1).length / Math.max(due, steps.length),
    onTime: steps.filter((step) => Math.abs(step.gap / FRAME_MILLIS - 1) <= 0.5).length / steps.length,
  };
}

/** The square zigzags, and the lag is the mean time from a key to the corner where two legs meet. */
function lag(screen, speed) {
  // The first ticks are slow while the browser compiles them, and the worker allows for that for 256 more.
  screen.watch(4500);
  const pixelsAMilli = (speed * PIXELS_A_METRE) / 1000;
  const legs = Array.from({ length: TURNS }, (_, turn) => {
    const way = turn % 2 ? -1 : 1;
    const pressed = screen.press(way > 0 ? "Right" : "Left");
    const seen = screen.watch(270 + 60 * Math.random()).filter(({ time }) => time > pressed + SETTLED_MILLIS);
    const offsets = seen.map(({ time, x }) => x - way * pixelsAMilli * time).sort((a, b) => a - b);
    return { way, pressed, offset: offsets[offsets.length >> 1] };
  });
  const corner = (leg, index) => (legs[index].offset - leg.offset) / (2 * leg.way * pixelsAMilli) - leg.pressed;
  const lags = legs.slice(1).map(corner).filter(Number.isFinite);
  return lags.reduce((sum, lag) => sum + lag) / lags.length;
}

const server = createServer((request, response) => {
  const name = basename(request.url.replace(/\?.*/, "")) || "index.html";
  response.setHeader("content-type", TYPES[extname(name)] ?? "text/plain");
  response.end(readFileSync(join(site, name)));
}).listen(0, "127.0.0.1");
await once(server, "listening");

async function measure(link, speed, how) {
  const screen = await Screen.open(`http://127.0.0.1:${server.address().port}/?glide&speed=${speed}&${link}`);
  try {
    return how(screen, speed);
  } finally {
    await screen.close();
  }
}

const LOOPS = { "in a worker": "", "on one thread": "&one-thread" };
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const percent = (shares) => `${(100 * mean(shares)).toFixed(1)}%`;

console.log("| Ticks run | Even, at 30 Hz of 15 to 32 ms | On time | Lag, at 60 Hz of no cost |\n| --- | ---: | ---: | ---: |");
for (const [name, link] of Object.entries(LOOPS)) {
  const [runs, lags] = [[], []];
  while (runs.length < ROUNDS) runs.push(await measure(`hz=30&least=15&most=32&from=-30${link}`, 4, evenness));
  while (lags.length < LOADS) lags.push(await measure(`hz=60${link}`, 10, lag));
  const [even, onTime] = [percent(runs.map((run) => run.even)), percent(runs.map((run) => run.onTime))];
  const range = `${Math.min(...lags).toFixed(1)} to ${Math.max(...lags).toFixed(1)}`;
  console.log(`| ${name} | ${even} | ${onTime} | ${mean(lags).toFixed(1)} ms, from ${range} |`);
}
server.close();
