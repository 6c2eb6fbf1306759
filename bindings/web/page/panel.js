// Shows what the worker reports. Names and errors come from users and drivers, so all stay text.

import { drawChart } from "./chart.js";
import { page } from "./elements.js";

/** @import { News, Timing } from "./messages.js" */

/** @type {{ adapter: string, isSoftware: boolean } | null} */
let gpu = null;

/** @param {News} news */
export function show(news) {
  switch (news.kind) {
    case "working":
      return showWork(news);
    case "idle":
      return setBusy(false);
    case "opened":
      gpu = news;
      page.backend.textContent = `On WebGPU: ${nameOf(gpu)}.`;
      return;
    case "gpuFailed":
      gpu = null;
      page.backend.textContent = `On the CPU, and drawn as a map: ${news.reason.replace(/[.\s]+$/, "")}.`;
      return;
    case "loaded": {
      const [people, place] = [
        news.people.toLocaleString("en"),
        news.level?.file.name ?? "the town",
      ];
      page.crowd.textContent =
        news.people < news.wanted
          ? `Only ${people} fit in ${place}.`
          : `${people} people in ${place}.`;
      page.way.textContent = "";
      return;
    }
    case "way":
      page.way.textContent =
        news.metres === undefined
          ? "Nobody has a way to the goal."
          : `The mean way to the goal is ${news.metres.toFixed(1)} m.`;
      return;
    case "compared":
      return showComparison(news.timings);
    case "replayed":
      page.checksum.textContent = `${news.checksum} on ${gpu ? "WebGPU" : "the CPU"}`;
      page.replayed.hidden = false;
      return;
    case "refused":
      return showError(news.reason);
  }
}

/** @param {string} message Empty for none. */
export function showError(message) {
  page.error.textContent = message;
  page.error.hidden = !message;
}

/** @param {{ task: string, done?: number, all?: number }} work */
function showWork({ task, done = 0, all }) {
  page.task.textContent = all ? `${task}: ${done} of ${all}` : task;
  if (all) page.progress.value = done / all;
  else page.progress.removeAttribute("value");
  setBusy(true);
}

/** @param {boolean} isBusy */
function setBusy(isBusy) {
  page.work.hidden = !isBusy;
  page.compare.disabled = isBusy;
  page.replay.disabled = isBusy;
}

/** @param {Timing[]} timings */
function showComparison(timings) {
  drawChart(page.chart, timings, gpu?.isSoftware ? "Driver" : "GPU");
  const rivals = gpu ? `One CPU thread against ${nameOf(gpu)}` : "One CPU thread";
  const warning = gpu?.isSoftware ? " A software driver's times are not a GPU's." : "";
  page.caption.textContent = `${rivals}. People, and the time of a step. A longer bar moves more people a second.${warning}`;
  const different = timings.find((timing) => !timing.isEqual);
  if (!gpu) page.verdict.textContent = "There is no GPU to compare the bits with.";
  else if (!different) page.verdict.textContent = "The bits are equal.";
  else page.verdict.textContent = `The bits differ, with ${different.people} people.`;
  page.comparison.hidden = false;
}

/** @param {{ adapter: string, isSoftware: boolean }} gpu */
function nameOf({ adapter, isSoftware }) {
  return isSoftware ? `${adapter}, a software driver` : adapter;
}
