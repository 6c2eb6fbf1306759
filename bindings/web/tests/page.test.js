// The page as a user meets it, with WebGPU on a desktop and without it on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import * as user from "./browser.js";

/** @import { Browser, Page } from "playwright-core" */

const COMMAND_TESTS = readFileSync(`${user.ROOT}tests/all/command_line.rs`, "utf8");
const GOLDEN = COMMAND_TESTS.match(/GOLDEN: &str = "(\w{16})"/)?.[1];

/** A floor of 20 by 20 m, with y up. */
const FLOOR = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";

const server = await user.serve();

/** @type {Browser} */
let browser;
/** @type {Page} */
let page;

describe("the page", () => {
  after(server.stop);

  describe("with WebGPU", () => {
    before(async () => {
      browser = await user.launch(user.WEBGPU);
      page = await user.open(browser, server.url, user.DESKTOP);
    });
    after(() => browser.close());

    it("shows progress while shaders compile, and names its adapter", async () => {
      await page.check("#pause");
      assert.match(await user.read(page, "backend"), /^On WebGPU: .*swiftshader.*software/i);
      /** @type {string[]} */
      const tasks = await page.evaluate("tasks");
      const counts = tasks.filter((task) => task.startsWith("Compiling shaders"));
      assert.ok(new Set(counts).size > 10, counts.join());
      assert.equal(await user.read(page, "crowd"), "2,000 people in the town.");
    });

    it("draws the town's crowd", async () => {
      assert.ok((await user.look(page)).red > 20_000);
    });

    it("compares the processors, and finds the same bits", async () => {
      await page.click("#compare");
      assert.equal(await user.read(page, "verdict"), "The bits are equal.");
      assert.match(await user.read(page, "caption"), /swiftshader.*not a GPU's/i);
      assert.match(await user.read(page, "chart"), /^250\s+CPU\s+[\d.]+ ms\s+Driver\s+[\d.]+ ms/);
    });

    it("has the golden checksum", async () => {
      await page.click("#replay");
      assert.equal(await user.read(page, "checksum"), `${GOLDEN} on WebGPU`);
      await user.photograph(page, "webgpu");
    });

    it("takes a dropped file as its level", dropsAFile);
    it("sets the goal where it is clicked, and the crowd goes there", setsTheGoal);
    it("has a camera that orbits and zooms", movesTheCamera);

    it("goes on with the CPU and the same level when the GPU is lost", async () => {
      await (await browser.newBrowserCDPSession()).send("Browser.crashGpuProcess");
      await page.uncheck("#pause");
      await page.getByText("On the CPU").waitFor();
      assert.match(await user.read(page, "backend"), /the GPU was lost/);
      assert.match(await user.read(page, "crowd"), /floor\.obj/);
    });
  });

  describe("on a phone without WebGPU", () => {
    before(async () => {
      browser = await user.launch(["--disable-gpu"]);
      page = await user.open(browser, server.url, user.PHONE);
    });
    after(() => browser.close());

    it("falls back to the CPU, says why, and draws the crowd", async () => {
      await page.getByText("On the CPU").waitFor();
      assert.match(await user.read(page, "backend"), /no WebGPU/);
      await page.check("#pause");
      assert.ok((await user.look(page)).red > 500);
      await user.photograph(page, "phone");
    });

    it("has the golden checksum", async () => {
      await page.click("#replay");
      assert.equal(await user.read(page, "checksum"), `${GOLDEN} on the CPU`);
    });

    it("has a slider for the crowd's size", async () => {
      await page.fill("#size", "5");
      assert.equal(await user.read(page, "crowd"), "5,000 people in the town.");
    });

    it("explains a file that it cannot use, as text, and keeps its level", async () => {
      const needsBuffer = JSON.stringify({
        asset: { version: "2.0" },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
        bufferViews: [{ buffer: 0, byteLength: 36 }],
        buffers: [{ uri: "hall.bin", byteLength: 36 }],
      });
      /** @type {[string, string, RegExp][]} */
      const files = [
        ["<img src=x>.txt", "hello", /^<img src=x>\.txt: the name must end in/],
        ["cut.obj", "v 0 0 0\nf 1 2 3\n", /^cut\.obj: line 2/],
        ["empty.glb", "", /^empty\.glb: \w/],
        ["hall.gltf", needsBuffer, /"hall\.bin".*export one GLB/],
        ["tiny.obj", FLOOR.replaceAll("20", "0.2"), /0\.2 by 0\.2 m.*another unit/],
      ];
      for (const [name, text, explanation] of files) {
        await user.drop(page, name, text);
        assert.match(await user.read(page, "error"), explanation);
      }
      assert.match(await user.read(page, "crowd"), /the town/);
      await user.photograph(page, "phone-error");
    });

    it("reads that file again in another unit", async () => {
      await page.fill("#unit", "100");
      await page.press("#unit", "Enter");
      assert.match(await user.read(page, "crowd"), /^Only \d+ fit in tiny\.obj/);
      await page.fill("#unit", "1");
      await page.press("#unit", "Enter");
      assert.match(await user.read(page, "error"), /no floor has room/);
    });

    it("takes a dropped file as its level", dropsAFile);
    it("sets the goal where it is clicked, and the crowd goes there", setsTheGoal);
    it("has a camera that orbits and zooms", movesTheCamera);

    it("fits the screen, even with a long name", async () => {
      await user.drop(page, `${"long".repeat(50)}.obj`, FLOOR);
      await user.settle(page);
      const overflows = (/** @type {Element[]} */ all) =>
        all.some((element) => element.scrollWidth > 360);
      assert.equal(await page.locator("html, aside").evaluateAll(overflows), false);
    });
  });
});

async function dropsAFile() {
  await page.fill("#size", "0");
  await user.drop(page, "floor.obj", FLOOR);
  assert.equal(await user.read(page, "crowd"), "100 people in floor.obj.");
}

async function setsTheGoal() {
  const { beacon: middle } = await user.look(page);
  for (const shift of [120, -120]) {
    const position = { x: middle.x + shift, y: middle.y + 90 + shift / 4 };
    await page.click("#stage", { position });
    const { beacon } = await user.look(page);
    const [aside, above] = [beacon.x - position.x, position.y - beacon.y];
    assert.ok(Math.abs(aside) < 15 && above > 0 && above < 110, `${aside}, ${above}`);
  }
  await user.photograph(page, `goal-${page.viewportSize()?.width}`);

  await page.uncheck("#pause");
  const start = await meanWay();
  await page.waitForFunction(
    (start) => Number(document.getElementById("way")?.textContent?.match(/[\d.]+/)) < start - 1,
    start,
  );
  await page.check("#pause");
}

async function meanWay() {
  const text = await page.getByText("The mean way").innerText();
  return Number(text.match(/[\d.]+/));
}

async function movesTheCamera() {
  const first = await user.look(page);
  await page.mouse.move(30, 200);
  await page.mouse.wheel(0, 400);
  await until(async () => (await user.look(page)).red < 0.6 * first.red);

  const { beacon } = await user.look(page);
  await page.mouse.down();
  await page.mouse.move(330, 200, { steps: 3 });
  await page.mouse.up();
  await until(async () => {
    const { x, y } = (await user.look(page)).beacon;
    return Math.hypot(x - beacon.x, y - beacon.y) > 15;
  });
}

/** @param {() => Promise<boolean>} condition */
async function until(condition) {
  for (let tries = 0; tries < 20; tries++) {
    if (await condition()) return;
  }
  assert.fail(`it never came true that ${condition}`);
}
