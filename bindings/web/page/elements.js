// The parts of `index.html` that change.

export const page = {
  stage: find("stage", HTMLElement),
  work: find("work", HTMLElement),
  task: find("task", HTMLElement),
  progress: find("progress", HTMLProgressElement),
  error: find("error", HTMLElement),
  backend: find("backend", HTMLElement),
  size: find("size", HTMLInputElement),
  wanted: find("wanted", HTMLElement),
  crowd: find("crowd", HTMLElement),
  way: find("way", HTMLElement),
  pause: find("pause", HTMLInputElement),
  compare: find("compare", HTMLButtonElement),
  comparison: find("comparison", HTMLElement),
  chart: find("chart", HTMLTableElement),
  caption: find("caption", HTMLElement),
  verdict: find("verdict", HTMLElement),
  replay: find("replay", HTMLButtonElement),
  replayed: find("replayed", HTMLElement),
  checksum: find("checksum", HTMLElement),
  choose: find("choose", HTMLButtonElement),
  town: find("town", HTMLButtonElement),
  file: find("file", HTMLInputElement),
  up: find("up", HTMLSelectElement),
  unit: find("unit", HTMLInputElement),
};

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks the ${type.name} #${id}`);
  return element;
}
