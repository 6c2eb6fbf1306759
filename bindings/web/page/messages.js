// What the page and its worker tell each other.

/**
 * A user's level.
 * @typedef {object} LevelFile
 * @property {File} file
 * @property {boolean} isZUp
 * @property {number} unit In metres.
 */

/**
 * One size of crowd on both processors, in milliseconds a step.
 * @typedef {{ people: number, cpu: number, gpu?: number, isEqual?: boolean }} Timing
 */

/**
 * From the page. Points and shifts on the screen run from −1 to 1, with y up.
 * @typedef {{ kind: "start", canvas: OffscreenCanvas, usesGpu: boolean }
 *   | { kind: "load", people: number, level: LevelFile | null }
 *   | { kind: "populate", people: number }
 *   | { kind: "aim" | "orbit" | "pan", x: number, y: number }
 *   | { kind: "zoom", factor: number }
 *   | { kind: "resize", width: number, height: number }
 *   | { kind: "pause", isPaused: boolean }
 *   | { kind: "compare" | "replay" }} Command
 */

/**
 * From the worker. After `gpuFailed` it does nothing more. `obeyed` counts all commands so far.
 * @typedef {{ kind: "working", task: string, done?: number, all?: number }
 *   | { kind: "idle", obeyed: number }
 *   | { kind: "opened", adapter: string, isSoftware: boolean }
 *   | { kind: "loaded", people: number, wanted: number, level: LevelFile | null }
 *   | { kind: "way", metres?: number }
 *   | { kind: "compared", timings: Timing[] }
 *   | { kind: "replayed", checksum: string }
 *   | { kind: "refused" | "gpuFailed", reason: string }} News
 */

export {};
