// Runs the engine and draws the crowd, so that the page answers while shaders compile and ways are found.

import init, { App } from "./hullcast_web.js";
import { MapPainter } from "./map.js";

/** @import { Command, LevelFile, News, Timing } from "./messages.js" */

const COMPARED_SIZES = [250, 1000, 4000, 16000, 64000];

/** A comparison goes on to the next size only after steps of fewer milliseconds. */
const PATIENCE = 200;

/** In milliseconds. Reading the ways back stalls a frame. */
const REPORT_EVERY = 1000;

/** In bytes. WebAssembly has 4 GiB for the file, its triangles and their BVH. */
const LARGEST_FILE = 2 ** 29;

/** @type {Command[]} */
const inbox = [];
addEventListener("message", (event) => inbox.push(event.data));

await init();
const app = new App((task, done, all) => tell({ kind: "working", task, done, all }));

/** @type {MapPainter | null} */
let map = null;
/** @type {LevelFile | null} */
let shownLevel = null;
let obeyed = 0;
let isPaused = false;
let lastFrame = 0;
let lastReport = 0;

// The app takes one call at a time, so commands wait here for their turn between frames.
for (;;) {
  /** @type {number} */
  const now = await new Promise(requestAnimationFrame);
  const commands = inbox.splice(0);
  try {
    for (const command of commands) {
      await obey(command).catch((error) => refuse(command, error));
    }
    if (commands.length > 0 || !isPaused) await showFrame(now);
    obeyed += commands.length;
    if (commands.length > 0) tell({ kind: "idle", obeyed });
    lastFrame = now;
  } catch (error) {
    if (map) throw error;
    tell({ kind: "gpuFailed", reason: app.gpuFailure ?? messageOf(error) });
    break;
  }
}

/** @param {Command} command */
async function obey(command) {
  switch (command.kind) {
    case "start":
      if (command.usesGpu) return openGpu(command.canvas);
      map = new MapPainter(command.canvas);
      return;
    case "load":
      return load(command.people, command.level);
    case "populate":
      return load(command.people, shownLevel);
    case "aim":
      tell({ kind: "working", task: "Finding the ways" });
      return app.aim(command.x, command.y);
    case "orbit":
      return app.orbit(command.x, command.y);
    case "pan":
      return app.pan(command.x, command.y);
    case "zoom":
      return app.zoom(command.factor);
    case "resize":
      map?.resize(command.width, command.height);
      return app.resize(command.width, command.height);
    case "pause":
      isPaused = command.isPaused;
      return;
    case "compare":
      return compare();
    case "replay":
      tell({ kind: "working", task: "Recording a crowd on the CPU" });
      return tell({ kind: "replayed", checksum: await app.goldenChecksum() });
  }
}

/**
 * Tells why a command failed. If the GPU is to blame, it throws the error again.
 * @param {Command} command
 * @param {unknown} error
 */
function refuse(command, error) {
  const needsOnlyGpu = command.kind === "start" || (command.kind === "load" && !command.level);
  if (needsOnlyGpu || app.gpuFailure) throw error;
  const reason = messageOf(error);
  tell({ kind: "refused", reason: command.kind === "aim" ? `The goal stays: ${reason}.` : reason });
}

/** @param {OffscreenCanvas} canvas */
async function openGpu(canvas) {
  if (!isSecureContext) throw new Error("WebGPU needs a page from HTTPS or from 127.0.0.1");
  if (!("gpu" in navigator)) throw new Error("this browser has no WebGPU");
  tell({ kind: "working", task: "Testing the GPU" });
  await app.openGpu(canvas);
  tell({ kind: "opened", adapter: app.adapter ?? "unnamed", isSoftware: app.isSoftware });
}

/**
 * @param {number} wanted
 * @param {LevelFile | null} level The town, if there is none.
 */
async function load(wanted, level) {
  tell({ kind: "working", task: "Placing the crowd and finding its ways" });
  const people = await (level
    ? app.loadFile(wanted, level.file.name, await bytesOf(level.file), level.isZUp, level.unit)
    : app.loadTown(wanted));
  shownLevel = level;
  map?.setLevel(app.scenery());
  tell({ kind: "loaded", people, wanted, level });
}

/** @param {File} file */
async function bytesOf(file) {
  if (file.size > LARGEST_FILE) {
    throw new Error(`${file.name}: this page takes files of up to ${LARGEST_FILE / 2 ** 20} MiB`);
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name}: it is a folder, or has changed since it was chosen`);
  }
}

async function compare() {
  /** @type {Timing[]} */
  const timings = [];
  for (const size of COMPARED_SIZES) {
    tell({ kind: "working", task: `Timing ${size.toLocaleString("en")} people` });
    const comparison = await app.compare(size);
    const { people, cpu, gpu, isEqual } = comparison;
    comparison.free();
    timings.push({ people, cpu, gpu, isEqual });
    tell({ kind: "compared", timings });
    if (Math.max(cpu, gpu ?? 0) > PATIENCE) break;
  }
}

/** @param {number} now In milliseconds. */
async function showFrame(now) {
  if (!isPaused) app.step(Math.max(now - lastFrame, 0) / 1000);
  map?.paint(app.toScreen(), app.places(), app.radius);
  await app.paint();
  if (!isPaused && now > lastReport + REPORT_EVERY) {
    lastReport = now;
    tell({ kind: "way", metres: await app.meanWay() });
  }
}

/** @param {News} news */
function tell(news) {
  postMessage(news);
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
