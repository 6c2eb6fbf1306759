// Serves the page as a user would, and opens it in headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));

/** SwiftShader runs WebGPU, and also the compositor, without which a screenshot shows no canvas. */
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export const DESKTOP = { viewport: { width: 1200, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** In milliseconds. SwiftShader compiles for minutes on a busy machine. */
const PATIENCE = 25 * 60 * 1000;

export async function serve() {
  const options = ["run", "--locked", "-p", "hullcast-web", "--example", "serve", "--", "--port=0"];
  const server = spawn("cargo", options, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith("Open ")) return { url: line.slice(5), stop: () => server.kill() };
  }
  throw new Error("the server did not start");
}

/** @param {string[]} flags */
export function launch(flags) {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // This would hide Chromium's own SwiftShader.
  const { VK_ICD_FILENAMES: _, ...env } = process.env;
  return chromium.launch({ executablePath, env, args: flags });
}

/**
 * A page that keeps all tasks that it has shown in `window.tasks`.
 * @param {Browser} browser
 * @param {string} url
 * @param {BrowserContextOptions} screen
 */
export async function open(browser, url, screen) {
  const page = await browser.newPage(screen);
  page.setDefaultTimeout(PATIENCE);
  page.on("console", (message) => console.log(message.text()));
  await page.goto(url);
  await page.locator("#task").evaluate((task) => {
    /** @type {(string | null)[]} */
    const tasks = [];
    new MutationObserver(() => tasks.push(task.textContent)).observe(task, { childList: true });
    Object.assign(window, { tasks });
  });
  return page;
}

/** @param {Page} page */
export function settle(page) {
  return page.locator("#work").waitFor({ state: "hidden" });
}

/**
 * The text of an element, once the page has done all that it was asked.
 * @param {Page} page
 * @param {string} id
 */
export async function read(page, id) {
  await settle(page);
  return page.locator(`#${id}`).innerText();
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/**
 * Saves a screenshot in `target/screenshots`.
 * @param {Page} page
 * @param {string} name
 */
export function photograph(page, name) {
  return page.screenshot({ path: `${ROOT}target/screenshots/${name}.png` });
}

/**
 * How many pixels of the stage have a coat's red, and where the beacon's tip is, which nobody hides.
 * @param {Page} page
 */
export async function look(page) {
  await settle(page);
  const png = await page.locator("#stage").screenshot();
  return page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const { width, height } = picture;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    if (!context) throw new Error("there is no canvas");
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const seen = { red: 0, beacon: { x: Number.NaN, y: Number.NaN } };
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [red, green, blue] = data.subarray(4 * pixel, 4 * pixel + 3);
      if (red > 150 && red > 2.5 * green) seen.red++;
      if (Number.isNaN(seen.beacon.x) && green > 0.8 * red && red > green && red > 6 * blue) {
        seen.beacon = { x: pixel % width, y: Math.floor(pixel / width) };
      }
    }
    return seen;
  }, Array.from(png));
}
