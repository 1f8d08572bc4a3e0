// The page as a whole: the backdrop, what is pointed at, and the chosen job.
/* global DATA, element, readArray, preparePoints, MapView, Ink, Sheet, JobList, statusOf */
"use strict";

const BLOCKED = 65535;
const CHOSEN = { scale: 1.2, isBare: 0, isFaint: 0, hasArrows: 1 };
const LEAST_FRAMED = 24; // pixels of the map around a chosen job

/** @typedef {{field: Field, costs: DataView, image: HTMLCanvasElement}} ShownField */

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @param {string} address */
async function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  await new Promise((done) => image.addEventListener("load", done));
  return image;
}

/**
 * @param {Field} field
 * @returns {Promise<ShownField>}
 */
async function loadField(field) {
  const costs = await readArray(field.costs, 4);
  const [, , width, height] = field.window;
  const pixels = new ImageData(width, height);
  const colors = new DataView(pixels.data.buffer);
  for (let at = 0; at < costs.byteLength; at += 4) {
    const cost = costs.getFloat32(at, true);
    const band = Math.min(Math.trunc((cost - field.low) / field.band), field.colors.length - 1);
    if (cost >= 0) colors.setUint32(at, field.colors[band] * 256 + 255);
  }
  const image = Object.assign(document.createElement("canvas"), { width, height });
  /** @type {CanvasRenderingContext2D} */ (image.getContext("2d")).putImageData(pixels, 0, 0);
  return { field, costs, image };
}

/**
 * @param {Field} field
 * @returns {Box}
 */
function boxOfField({ window: [x, y, width, height] }) {
  const [left, top, right, bottom] = DATA.grid.box;
  const [across, down] = [(right - left) / DATA.grid.width, (bottom - top) / DATA.grid.height];
  return [left + x * across, top + y * down, left + (x + width) * across, top + (y + height) * down];
}

/**
 * As -r takes it, with no more decimals than keep it well inside its pixel.
 * @param {{x: number, y: number}} pixel
 */
function pointOf({ x, y }) {
  const numbers = [x, y].map((index, axis) => {
    const decimals = Math.max(Math.ceil(2 - Math.log10(Math.abs(DATA.step[axis]))), 0);
    return Number((DATA.first[axis] + index * DATA.step[axis]).toFixed(decimals));
  });
  return numbers.join(",");
}

function summarize() {
  /** @type {(count: number, words: string) => string[]} */
  const part = (count, words) => (count > 0 ? [`${count.toLocaleString("en")} ${words}`] : []);
  const count = DATA.jobs.filter((job) => job.status !== "gone").length + DATA.leftOut;
  return [
    `${DATA.width} \u00d7 ${DATA.height} pixels`,
    ...part(count, count === 1 ? "job" : "jobs"),
    ...part(DATA.jobs.filter((job) => job.hasFailed).length, "failed"),
    ...part(DATA.jobs.filter((job) => job.hasChanged).length, "changed"),
    ...part(DATA.leftOut, "left out, none of which failed or changed"),
  ].join(" \u00b7 ");
}

class Page {
  /**
   * @param {Record<string, HTMLImageElement>} images
   * @param {DataView} layers
   * @param {DataView} penalties
   */
  constructor(images, layers, penalties) {
    this.images = images;
    this.layers = layers;
    this.penalties = penalties;
    /** @type {ShownField | null} */
    this.shown = null;
    this.request = 0;
    this.canvas = element("map", HTMLCanvasElement);
    this.backdrop = element("backdrop", HTMLSelectElement);
    this.others = element("others", HTMLInputElement);
    this.sheet = new Sheet(() => this.repaint());
    this.list = new JobList({ filtered: () => this.redraw(), chosen: () => this.showChosen() });
    this.view = new MapView(this.canvas, {
      moved: () => this.redraw(),
      pointed: () => this.describeCursor(""),
      picked: () => this.copyPoint(),
    });
  }

  listen() {
    /** @type {(id: string, action: () => void) => void} */
    const onClick = (id, action) => element(id, HTMLElement).addEventListener("click", action);
    onClick("zoom-in", () => this.view.zoom(2));
    onClick("zoom-out", () => this.view.zoom(0.5));
    onClick("fit", () => this.view.fit());
    onClick("others", () => this.redraw());
    onClick("close", () => this.list.choose(null));
    this.backdrop.addEventListener("change", () => this.showBackdrop(this.backdrop.value));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.list.choose(null));
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  /** @param {string} value "terrain", "heatmap" or a field's index */
  async showBackdrop(value) {
    this.backdrop.value = value;
    const field = DATA.fields[Number(value)];
    const shown = field ? await loadField(field) : null;
    if (this.backdrop.value !== value) return;
    this.shown = shown;
    this.showLegend();
    this.repaint();
  }

  showLegend() {
    const { colors, low, band } = this.shown ? this.shown.field : { colors: [], low: 0, band: 0 };
    const rows = colors.map((color, i) => [
      `#${color.toString(16).padStart(6, "0")}`,
      `to ${Number((low + (i + 1) * band).toPrecision(12))}`,
    ]);
    if (this.backdrop.value === "heatmap") {
      rows.push(["#fff", "cheapest"], ["#000", "dearest"], ["#f00", "blocked"]);
    }
    if (DATA.reached.length) rows.push([DATA.reachedColor, "within reach of a start with no path"]);
    if (DATA.changed.length) rows.push([DATA.changedColor, "changed cell"]);
    if (DATA.outlines.length) rows.push([DATA.outlineColor, "a job's own shape"]);
    if (DATA.jobs.some((job) => job.hasChanged)) rows.push(["", "golden route, in black"]);
    const items = rows.map(([color, words]) => {
      const [item, swatch] = [document.createElement("li"), document.createElement("i")];
      swatch.className = color ? "" : "dashed";
      swatch.style.background = color;
      item.append(swatch, words);
      return item;
    });
    element("legend", HTMLElement).replaceChildren(...items);
  }

  showChosen() {
    const job = this.list.chosen;
    element("chosen", HTMLElement).hidden = !job;
    if (!job) return this.redraw();
    const numbers = Object.entries({ cost: job.cost, length: job.length });
    const known = numbers.filter(([, value]) => value !== null).map((pair) => pair.join(" "));
    say("chosen-id", job.id);
    say("chosen-result", [job.kind, statusOf(job), ...known].filter(Boolean).join(" \u00b7 "));
    say("chosen-notes", job.notes);
    say("chosen-meta", job.meta);
    if (job.field >= 0) this.showBackdrop(String(job.field));
    const [left, top, right, bottom] = job.field >= 0 ? boxOfField(DATA.fields[job.field]) : job.box;
    const more = Math.max(LEAST_FRAMED - Math.max(right - left, bottom - top), 2) / 2;
    if (left > right) return this.redraw();
    return this.view.frame([left - more, top - more, right + more, bottom + more]);
  }

  /**
   * @param {{x: number, y: number}} pixel
   * @returns {string[]}
   */
  factsOf({ x, y }) {
    const { width, height, box } = DATA.grid;
    const column = Math.floor(((x + 0.5 - box[0]) / (box[2] - box[0])) * width);
    const row = Math.floor(((y + 0.5 - box[1]) / (box[3] - box[1])) * height);
    if (column < 0 || row < 0 || column >= width || row >= height) return ["outside the grid"];
    const [name, meaning] = DATA.layers[this.layers.getUint8(row * width + column)] || ["unknown", ""];
    const penalty = this.penalties.getUint16(2 * (row * width + column), true);
    const facts = [name, penalty === BLOCKED ? "blocked" : `penalty ${penalty}`];
    if (meaning && !facts.includes(meaning)) facts[0] += ` (${meaning})`;
    if (!this.shown) return facts;
    const [left, top, across, down] = this.shown.field.window;
    const isInside = column >= left && row >= top && column < left + across && row < top + down;
    const at = 4 * ((row - top) * across + column - left);
    const cost = isInside ? this.shown.costs.getFloat32(at, true) : -1;
    return [...facts, cost < 0 ? "no cost" : `cost ${Number(cost.toPrecision(7))}`];
  }

  /** @param {string} lead */
  describeCursor(lead) {
    const { cursor } = this.view;
    const facts = [lead + pointOf(cursor), ...this.factsOf(cursor)];
    say("pointed", cursor.isShown || lead ? facts.join(" \u00b7 ") : "");
    this.repaint();
  }

  /** A browser may refuse, as on a page that came by plain HTTP. */
  async copyPoint() {
    try {
      await navigator.clipboard.writeText(pointOf(this.view.cursor));
      this.describeCursor("Copied ");
    } catch (refusal) {
      prompt("Copy this point:", pointOf(this.view.cursor));
    }
  }

  /** After the camera or the jobs to show have changed. */
  redraw() {
    const width = Math.max(Math.round(this.canvas.clientWidth * devicePixelRatio), 1);
    const height = Math.max(Math.round(this.canvas.clientHeight * devicePixelRatio), 1);
    if (width !== this.canvas.width || height !== this.canvas.height) {
      Object.assign(this.canvas, { width, height });
    }
    const jobs = this.others.checked ? this.list.jobs : [];
    this.sheet.begin(this.canvas, this.view.camera, jobs, Boolean(this.list.chosen));
    this.repaint();
  }

  repaint() {
    this.canvas.setAttribute("aria-busy", "true");
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => this.paint());
  }

  /** @param {Ink} ink */
  paintGround(ink) {
    const isHeatmap = this.backdrop.value === "heatmap";
    /** @type {Box} */
    const whole = [0, 0, DATA.width, DATA.height];
    ink.pen.filter = this.shown ? "grayscale(1)" : "none";
    ink.picture(this.images[isHeatmap ? "heatmap" : "terrain"], isHeatmap ? DATA.grid.box : whole);
    ink.pen.filter = "none";
    if (this.shown) ink.picture(this.shown.image, boxOfField(this.shown.field), DATA.bandOpacity);
    const job = this.list.chosen;
    const reached = job ? DATA.areas[job.reach] || [] : this.others.checked ? DATA.reached : [];
    ink.area(reached, DATA.grid, DATA.reachedColor, DATA.reachOpacity, 0);
    const smallest = DATA.changedOpacity > 0.5 ? 3 : 0;
    ink.area(DATA.changed, DATA.grid, DATA.changedColor, DATA.changedOpacity, smallest);
    const pixels = { width: DATA.width, height: DATA.height, box: whole };
    ink.area(DATA.outlines, pixels, DATA.outlineColor, DATA.bandOpacity, 2);
  }

  paint() {
    const ink = new Ink(this.canvas, this.view.camera);
    const { x, y, isShown } = this.view.cursor;
    ink.pen.clearRect(0, 0, ink.width, ink.height);
    this.paintGround(ink);
    if (this.sheet.box) ink.picture(this.sheet.whole, this.sheet.box);
    for (const part of this.list.chosen ? [ink.strokes, ink.marks] : []) {
      part.call(ink, /** @type {Job} */ (this.list.chosen), CHOSEN);
    }
    if (isShown) {
      const [left, top, right, bottom] = ink.onScreen([x, y, x + 1, y + 1]);
      ink.pen.beginPath();
      ink.pen.rect(left - 2, top - 2, right - left + 4, bottom - top + 4);
      ink.line(1.5, "#fff");
      ink.line(0.5, "#000");
    }
    this.canvas.setAttribute("aria-busy", String(this.sheet.request !== 0));
  }
}

async function start() {
  document.title = `${DATA.title} - blurpath`;
  say("title", DATA.title);
  say("summary", summarize());
  say("map-notes", DATA.notes);
  DATA.jobs.forEach(preparePoints);
  const [terrain, heatmap, layers, penalties] = await Promise.all([
    loadImage(DATA.terrain),
    loadImage(DATA.heatmap),
    readArray(DATA.cellLayers, 1),
    readArray(DATA.penalties, 2),
  ]);
  const page = new Page({ terrain, heatmap }, layers, penalties);
  DATA.fields.forEach((field, i) => page.backdrop.add(new Option(`field ${field.id}`, String(i))));
  await page.showBackdrop(DATA.fields.length > 0 ? "0" : "terrain");
  page.listen();
  page.view.fit();
}

start();
