// The page as a whole: what shows on the map, and the controls that change it.
/* global DATA, element, say, prepareJob, MapView, Ink, Sheet, JobList */
/* global ShownField, Ground, pointOf, showLegend, showDetails */
"use strict";

const CHOSEN = { scale: 1.2, isBare: 0, isFaint: 0, hasArrows: 1 };
const LEAST_FRAMED = 24; // pixels of the map around a chosen job

/** @param {string} address */
async function loadImage(address) {
  const image = Object.assign(new Image(), { src: address });
  await new Promise((done) => image.addEventListener("load", done));
  return image;
}

/**
 * The value of a job's field among the backdrops.
 * @param {Job} job
 * @param {boolean} asCatchments
 */
function backdropOf(job, asCatchments = Boolean(job.names)) {
  return `${asCatchments ? "nearest" : "field"} ${job.field}`;
}

/**
 * @param {string} text such as "30, 60"
 * @returns {number[] | null} rising; or null if those are no bands
 */
function readLimits(text) {
  const limits = [...new Set(text.split(/[\s,;]+/).filter(Boolean).map(Number))];
  const areSound = limits.length <= DATA.bandColors.length && limits.every((limit) => limit >= 0);
  return areSound ? limits.sort((a, b) => a - b) : null;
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
   * @param {Ground} ground
   */
  constructor(images, ground) {
    this.images = images;
    this.ground = ground;
    /** @type {ShownField | null} */
    this.shown = null;
    this.request = 0;
    this.canvas = element("map", HTMLCanvasElement);
    this.backdrop = element("backdrop", HTMLSelectElement);
    this.others = element("others", HTMLInputElement);
    this.changes = element("changes", HTMLInputElement);
    this.bands = element("bands", HTMLInputElement);
    this.isLoading = false;
    this.sheet = new Sheet(() => this.repaint());
    this.list = new JobList({ filtered: () => this.refresh(), chosen: () => this.showChosen() });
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
    onClick("others", () => this.refresh());
    onClick("changes", () => this.refresh());
    onClick("close", () => this.list.choose(null));
    this.backdrop.addEventListener("change", () => this.showBackdrop(this.backdrop.value));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.list.choose(null));
    this.bands.addEventListener("input", () => this.paintField());
    new ResizeObserver(() => this.view.resize()).observe(this.canvas);
  }

  listBackdrops() {
    const jobs = DATA.jobs.filter((job) => job.field >= 0);
    for (const job of jobs) {
      this.backdrop.add(new Option(`field ${job.id}`, backdropOf(job, false)));
      if (job.names) this.backdrop.add(new Option(`catchments ${job.id}`, backdropOf(job, true)));
    }
    const lost = DATA.jobs.filter((job) => ["field", "corridor"].includes(job.kind) && job.field < 0);
    const count = lost.filter((job) => job.status === "ok").length;
    if (count > 0 && jobs.length > 0) {
      this.backdrop.add(Object.assign(new Option(`${count} more, not kept`), { disabled: true }));
    }
    return jobs.length > 0 ? backdropOf(jobs[0]) : "terrain";
  }

  /** @param {string} value "terrain", "heatmap" or as backdropOf gives it */
  async showBackdrop(value) {
    this.backdrop.value = value;
    const [kind, index] = value.split(" ");
    const job = DATA.jobs.find(({ field }) => field === Number(index));
    this.isLoading = true;
    this.repaint();
    const shown = job ? await ShownField.load(job, kind === "nearest") : null;
    if (this.backdrop.value !== value) return;
    this.shown = shown;
    this.isLoading = false;
    this.paintField();
  }

  paintField() {
    const limits = readLimits(this.bands.value);
    say("bands-fault", limits ? "" : `Give up to ${DATA.bandColors.length} numbers, as in 30, 60.`);
    element("bands-control", HTMLElement).hidden = !this.shown;
    if (this.shown) this.shown.paint(limits || []);
    this.refresh();
    this.describeCursor("");
  }

  drawnJobs() {
    return this.others.checked ? this.list.jobs : [];
  }

  /** What can be reached by the chosen job, or else by any. It would spoil a field's colours. */
  reachedRuns() {
    if (this.shown) return [];
    if (this.list.chosen) return DATA.areas[this.list.chosen.reach] || [];
    return this.others.checked ? DATA.reached : [];
  }

  /** After a change in what is to be shown. */
  refresh() {
    const isHeatmap = this.backdrop.value === "heatmap";
    showLegend({
      field: this.shown,
      isHeatmap,
      jobs: this.list.chosen ? [this.list.chosen] : this.drawnJobs(),
      tints: [this.reachedRuns().length > 0, this.changes.checked, !isHeatmap, true],
    });
    this.redraw();
  }

  showChosen() {
    const job = this.list.chosen;
    showDetails(job);
    if (job && job.field >= 0) this.showBackdrop(backdropOf(job));
    else if (job && this.backdrop.value !== "heatmap") this.showBackdrop("terrain");
    this.refresh();
    if (!job || job.box[0] > job.box[2]) return;
    const [left, top, right, bottom] = job.box;
    const more = Math.max(LEAST_FRAMED - Math.max(right - left, bottom - top), 2) / 2;
    this.view.visit([left - more, top - more, right + more, bottom + more]);
  }

  /** @param {string} lead */
  describeCursor(lead) {
    const { cursor } = this.view;
    const facts = [lead + pointOf(cursor), ...this.ground.factsOf(cursor, this.shown)];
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
    this.sheet.begin(this.canvas, this.view.camera, this.drawnJobs(), Boolean(this.list.chosen));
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
    ink.picture(this.images[isHeatmap ? "heatmap" : "terrain"], isHeatmap ? DATA.grid.box : whole);
    if (this.shown) {
      ink.grey(this.shown.box);
      ink.picture(this.shown.image, this.shown.box, DATA.bandOpacity);
    }
    ink.area(this.reachedRuns(), DATA.grid, DATA.reachedColor, DATA.reachOpacity, 0);
    const changed = this.changes.checked ? DATA.changed : [];
    const smallest = DATA.changedOpacity > 0.5 ? 3 : 0;
    ink.withoutColor(() => ink.area(changed, DATA.grid, "#808080", 1, smallest));
    ink.area(changed, DATA.grid, DATA.changedColor, DATA.changedOpacity, smallest);
    const pixels = { width: DATA.width, height: DATA.height, box: whole };
    const jobs = this.list.chosen ? [this.list.chosen] : this.drawnJobs();
    for (const runs of [DATA.outlines, ...jobs.map((job) => job.edits)]) {
      ink.area(runs, pixels, DATA.outlineColor, DATA.bandOpacity, 2);
    }
    ink.walls(DATA.thinWalls);
  }

  /** With no job chosen, the places of the field that shows have names, and so do failed ones. */
  namedJobs() {
    const failed = this.drawnJobs().filter((job) => job.matrix && job.hasFailed);
    return this.shown ? [this.shown.job, ...failed] : failed;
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
    const named = this.list.chosen ? [this.list.chosen] : this.namedJobs();
    named.forEach((job) => ink.labels(job));
    if (isShown) {
      const [left, top, right, bottom] = ink.onScreen([x, y, x + 1, y + 1]);
      ink.pen.beginPath();
      ink.pen.rect(left - 2, top - 2, right - left + 4, bottom - top + 4);
      ink.line(1.5, "#fff");
      ink.line(0.5, "#000");
    }
    this.canvas.setAttribute("aria-busy", String(this.isLoading || this.sheet.request !== 0));
  }
}

async function start() {
  document.title = `${DATA.title} - blurpath`;
  say("title", DATA.title);
  say("summary", summarize());
  say("map-notes", DATA.notes);
  element("changes-control", HTMLElement).hidden = DATA.changed.length === 0;
  DATA.jobs.forEach(prepareJob);
  const [terrain, heatmap, ground] = await Promise.all([
    loadImage(DATA.terrain),
    loadImage(DATA.heatmap),
    Ground.load(),
  ]);
  const page = new Page({ terrain, heatmap }, ground);
  await page.showBackdrop(page.listBackdrops());
  page.listen();
  page.view.fit();
}

start();
