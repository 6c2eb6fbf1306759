// Starts the worker, and sends it what the user asks for.

import { page } from "./elements.js";
import { followGestures } from "./gestures.js";
import { show, showError } from "./panel.js";

/** @import { Command, LevelFile, News } from "./messages.js" */

/** The crowd at each notch of the slider. */
const SIZES = [100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000];

/** A phone's third pixel costs more than it shows. */
const MOST_PIXELS_PER_POINT = 2;

/** @type {Worker | undefined} */
let worker;
/** The commands sent to this worker, in all and up to the last that the user waits for. */
let sent = 0;
let awaited = 0;
/** @type {LevelFile | null} */
let shownLevel = null;
/** @type {File | null} The last that was offered, which may need another unit or up axis. */
let offeredFile = null;

if (new URLSearchParams(location.search).get("backend") === "cpu")
  fallBack("the address asks for it");
else start(true);
showWanted();

followGestures(page.stage, (command) =>
  command.kind === "aim" ? request(command) : send(command),
);
new ResizeObserver(sendSize).observe(page.stage);
page.size.addEventListener("input", showWanted);
page.size.addEventListener("change", () => request({ kind: "populate", people: wanted() }));
page.pause.addEventListener("change", () => send({ kind: "pause", isPaused: page.pause.checked }));
page.compare.addEventListener("click", () => request({ kind: "compare" }));
page.replay.addEventListener("click", () => request({ kind: "replay" }));
page.town.addEventListener("click", () => offer(null));
page.choose.addEventListener("click", () => page.file.click());
page.file.addEventListener("change", () => {
  if (page.file.files?.length) offer(page.file.files[0]);
  // Otherwise the same file could not be chosen again.
  page.file.value = "";
});
for (const setting of [page.up, page.unit]) {
  setting.addEventListener("change", () => offeredFile && offer(offeredFile));
}
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => {
  if (dataTransfer?.files.length === 1) offer(dataTransfer.files[0]);
  else showError("Drop one file: an OBJ, a GLB, an STL, or a glTF that holds its own data.");
});

/**
 * A canvas keeps its first worker and its first kind of context, so each start takes a new one.
 * @param {boolean} usesGpu
 */
function start(usesGpu) {
  const element = document.createElement("canvas");
  page.stage.querySelector("canvas")?.replaceWith(element);
  show({ kind: "working", task: "Loading the engine" });
  worker?.terminate();
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", (event) => receive(event.data));
  worker.addEventListener("error", ({ message = "its files could not be loaded" }) => {
    if (usesGpu) return fallBack(message);
    page.work.hidden = true;
    showError(`The engine has stopped: ${message}. Reload the page.`);
  });
  sent = 0;
  const canvas = element.transferControlToOffscreen();
  send({ kind: "start", canvas, usesGpu }, [canvas]);
  sendSize();
  send({ kind: "pause", isPaused: page.pause.checked });
  send({ kind: "load", people: wanted(), level: shownLevel });
  awaited = sent;
}

/** @param {string} reason */
function fallBack(reason) {
  show({ kind: "gpuFailed", reason });
  start(false);
}

/** @param {News} news */
function receive(news) {
  if (news.kind === "gpuFailed") return fallBack(news.reason);
  if (news.kind === "idle" && news.obeyed < awaited) return;
  if (news.kind === "loaded") shownLevel = news.level;
  show(news);
}

/** @param {File | null} file None for the town. */
function offer(file) {
  offeredFile = file;
  const unit = page.unit.valueAsNumber;
  if (file && !(unit > 0)) return showError("The unit must be a number of metres above zero.");
  const level = file && { file, isZUp: page.up.value === "z", unit };
  request({ kind: "load", people: wanted(), level });
}

/**
 * Sends a command that may be refused, and takes down the last refusal.
 * @param {Command} command
 */
function request(command) {
  showError("");
  show({ kind: "working", task: "Working" });
  send(command);
  awaited = sent;
}

/**
 * @param {Command} command
 * @param {Transferable[]} transfer
 */
function send(command, transfer = []) {
  sent += 1;
  worker?.postMessage(command, transfer);
}

function sendSize() {
  const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
  const [width, height] = [page.stage.clientWidth, page.stage.clientHeight];
  send({ kind: "resize", width: Math.round(width * scale), height: Math.round(height * scale) });
}

function wanted() {
  return SIZES[page.size.valueAsNumber];
}

function showWanted() {
  page.wanted.textContent = wanted().toLocaleString("en");
  page.size.ariaValueText = page.wanted.textContent;
}
