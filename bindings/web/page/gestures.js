// Turns the mouse, fingers and keys into commands for the camera and the goal.

/** @import { Command } from "./messages.js" */

/** In CSS pixels. A pointer that has moved farther is dragging, and sets no goal. */
const TAP_SLOP = 6;

const ZOOM_PER_PIXEL = 0.0015;
const PIXELS_PER_LINE = 30;

/** @type {Map<string, Command>} */
const KEYS = new Map([
  ["ArrowLeft", { kind: "orbit", x: -0.05, y: 0 }],
  ["ArrowRight", { kind: "orbit", x: 0.05, y: 0 }],
  ["ArrowUp", { kind: "orbit", x: 0, y: 0.05 }],
  ["ArrowDown", { kind: "orbit", x: 0, y: -0.05 }],
  ["+", { kind: "zoom", factor: 1.2 }],
  ["-", { kind: "zoom", factor: 1 / 1.2 }],
  ["Enter", { kind: "aim", x: 0, y: 0 }],
]);

/**
 * @param {HTMLElement} stage
 * @param {(command: Command) => void} send
 */
export function followGestures(stage, send) {
  /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
  const pointers = new Map();
  /** @type {PointerEvent | null} The start of a gesture, while that may still be a tap. */
  let tap = null;

  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    tap = pointers.size === 1 && event.button === 0 ? event : null;
  });
  stage.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (tap && distance(tap, event) < TAP_SLOP)) return;
    tap = null;
    pointers.set(event.pointerId, event);
    const [from, to] = [onScreen(stage, last), onScreen(stage, event)];
    const [x, y] = [(to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) send({ kind: "zoom", factor: distance(other, event) / distance(other, last) });
    send({ kind: other || event.shiftKey || event.buttons !== 1 ? "pan" : "orbit", x, y });
  });
  stage.addEventListener("pointerup", (event) => {
    if (tap) send({ kind: "aim", ...onScreen(stage, event) });
  });
  stage.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    tap = null;
  });
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    send({ kind: "zoom", factor: Math.exp(-ZOOM_PER_PIXEL * pixels) });
  });
  stage.addEventListener("keydown", (event) => {
    const command = KEYS.get(event.key);
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    send(command);
  });
}

/**
 * @param {HTMLElement} stage
 * @param {PointerEvent} event
 */
function onScreen(stage, { clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return { x: (2 * (clientX - left)) / width - 1, y: 1 - (2 * (clientY - top)) / height };
}

/**
 * At least one pixel, so that it can be divided by.
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
function distance(a, b) {
  return Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
}
