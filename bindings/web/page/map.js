// Draws the level and the crowd from above on a 2D canvas, where there is no WebGPU.

/** In pixels, along the longer side of the level. */
const PICTURE_SIDE = 2048;

/** A vertex is x, y, z, red, green and blue. */
const VERTEX = 6;
const TRIANGLE = 3 * VERTEX;

const SKY = "#c2d6ed";
const COAT = "#d42a20";
const BEACON = "#ffd61a";

export class MapPainter {
  /** @type {OffscreenCanvasRenderingContext2D} */
  #context;
  #level = new OffscreenCanvas(PICTURE_SIDE, PICTURE_SIDE);
  /** From the pixels of the level's picture to the world. */
  #levelToWorld = new DOMMatrix();

  /** @param {OffscreenCanvas} canvas */
  constructor(canvas) {
    this.#context = contextOf(canvas);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    Object.assign(this.#context.canvas, { width, height });
  }

  /**
   * Paints the triangles that face up, the lowest first.
   * @param {Float32Array} vertices
   */
  setLevel(vertices) {
    const floors = Array.from({ length: vertices.length / TRIANGLE }, (_, index) =>
      vertices.subarray(index * TRIANGLE, (index + 1) * TRIANGLE),
    ).filter(facesUp);
    floors.sort((a, b) => topOf(a) - topOf(b));
    const [[left, right], [bottom, top]] = [spanOf(vertices, 0), spanOf(vertices, 1)];
    const pixel = Math.max(right - left, top - bottom) / PICTURE_SIDE;
    this.#levelToWorld = new DOMMatrix([pixel, 0, 0, pixel, left, bottom]);

    const context = contextOf(this.#level);
    context.reset();
    context.setTransform(this.#levelToWorld.inverse());
    // An outline closes the seams that antialiasing leaves between triangles.
    Object.assign(context, { lineWidth: pixel, lineJoin: "bevel" });
    for (const floor of floors) {
      const colour = `rgb(${floor[3] * 255} ${floor[4] * 255} ${floor[5] * 255})`;
      Object.assign(context, { fillStyle: colour, strokeStyle: colour });
      context.beginPath();
      for (let at = 0; at < TRIANGLE; at += VERTEX) context.lineTo(floor[at], floor[at + 1]);
      context.closePath();
      context.fill();
      context.stroke();
    }
  }

  /**
   * @param {Float32Array} toScreen The camera's matrix, which has no perspective.
   * @param {Float32Array} places The x and y of the goal, and then of each person.
   * @param {number} radius That of a person.
   */
  paint(toScreen, places, radius) {
    const context = this.#context;
    const { width, height } = context.canvas;
    const toPixels = new DOMMatrix([width / 2, 0, 0, -height / 2, width / 2, height / 2]).multiply(
      new DOMMatrix([0, 1, 4, 5, 12, 13].map((index) => toScreen[index])),
    );
    const pixel = 1 / Math.hypot(toPixels.a, toPixels.b);
    context.resetTransform();
    context.fillStyle = SKY;
    context.fillRect(0, 0, width, height);
    context.setTransform(toPixels.multiply(this.#levelToWorld));
    context.drawImage(this.#level, 0, 0);
    context.setTransform(toPixels);
    context.fillStyle = COAT;
    for (let at = 2; at < places.length; at += 2) {
      fillDisc(context, places[at], places[at + 1], Math.max(radius, pixel));
    }
    context.fillStyle = BEACON;
    fillDisc(context, places[0], places[1], 8 * pixel);
  }
}

/** @param {OffscreenCanvas} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function fillDisc(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** @param {Float32Array} triangle */
function facesUp(triangle) {
  const [a, b, c] = [0, VERTEX, 2 * VERTEX].map((at) => ({ x: triangle[at], y: triangle[at + 1] }));
  return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

/** @param {Float32Array} triangle */
function topOf(triangle) {
  return Math.max(triangle[2], triangle[VERTEX + 2], triangle[2 * VERTEX + 2]);
}

/**
 * The least and the greatest coordinate along an axis.
 * @param {Float32Array} vertices
 * @param {number} axis
 */
function spanOf(vertices, axis) {
  let [low, high] = [Infinity, -Infinity];
  for (let at = axis; at < vertices.length; at += VERTEX) {
    [low, high] = [Math.min(low, vertices[at]), Math.max(high, vertices[at])];
  }
  return [low, high];
}
