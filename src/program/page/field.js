// A field as a picture: bands of cost, or the catchment of each place.
/* global DATA, readArray, boxOfCells, costOf */
/* exported ShownField */
"use strict";

const GOLDEN_ANGLE = 137.508; // hues this far apart never repeat, and neighbours differ most
const BORDER_COLOR = 0x202020;

/**
 * @param {number} index of a place
 * @returns {number} as 0xRRGGBB
 */
function catchmentColor(index) {
  const hue = (40 + index * GOLDEN_ANGLE) / 180;
  const middle = index % 2 ? 150 : 185;
  /** @type {(shift: number) => number} */
  const channel = (shift) => Math.round(middle + 68 * Math.cos(Math.PI * (hue - shift)));
  return (channel(0) << 16) | (channel(2 / 3) << 8) | channel(4 / 3);
}

class ShownField {
  /**
   * @param {Job} job
   * @param {boolean} asCatchments
   */
  static async load(job, asCatchments) {
    const { costs, nearest } = DATA.fields[job.field];
    const arrays = [await readArray(costs, 4), nearest ? await readArray(nearest, 4) : null];
    return new ShownField(job, asCatchments, /** @type {DataView} */ (arrays[0]), arrays[1]);
  }

  /**
   * @param {Job} job
   * @param {boolean} asCatchments
   * @param {DataView} costs
   * @param {DataView | null} nearest
   */
  constructor(job, asCatchments, costs, nearest) {
    this.job = job;
    this.field = DATA.fields[job.field];
    this.asCatchments = asCatchments;
    this.costs = costs;
    this.nearest = nearest;
    this.box = boxOfCells(this.field.window);
    this.image = document.createElement("canvas");
    /** @type {number[]} the greatest cost of each band */
    this.limits = [];
  }

  /** The limits that the PNG and the SVG would have. */
  ownLimits() {
    const { low, band, bands } = this.field;
    return Array.from({ length: bands }, (_, i) => Number((low + (i + 1) * band).toPrecision(12)));
  }

  /** @param {number} cell its index in the window */
  placeAt(cell) {
    return this.nearest ? this.nearest.getInt32(4 * cell, true) : -1;
  }

  /** @param {number} place */
  nameOf(place) {
    return (this.job.names || [])[place] || `place ${place}`;
  }

  /** @param {number} cell */
  catchmentColorAt(cell) {
    const width = this.field.window[2];
    const place = this.placeAt(cell);
    const left = cell % width > 0 ? this.placeAt(cell - 1) : -1;
    const above = cell >= width ? this.placeAt(cell - width) : -1;
    const isBorder = (left >= 0 && left !== place) || (above >= 0 && above !== place);
    return isBorder && width > 100 ? BORDER_COLOR : catchmentColor(place);
  }

  /**
   * Cells dearer than the last limit get no colour.
   * @param {number[]} limits rising; none for its own
   */
  paint(limits) {
    this.limits = limits.length > 0 ? limits : this.ownLimits();
    const stored = this.limits.map(Math.fround);
    const bandColors = DATA.bandColors[stored.length - 1];
    const [, , width, height] = this.field.window;
    const pixels = new ImageData(width, height);
    const colors = new DataView(pixels.data.buffer);
    for (let cell = 0; cell < width * height; cell++) {
      const cost = this.costs.getFloat32(4 * cell, true);
      let band = 0;
      while (cost > stored[band]) band++;
      if (cost < 0 || band === stored.length) continue;
      const color = this.asCatchments ? this.catchmentColorAt(cell) : bandColors[band];
      colors.setUint32(4 * cell, color * 256 + 255);
    }
    Object.assign(this.image, { width, height });
    /** @type {CanvasRenderingContext2D} */ (this.image.getContext("2d")).putImageData(pixels, 0, 0);
  }

  /** @returns {[number, string][]} each colour, and what it means */
  keys() {
    if (this.asCatchments) return (this.job.names || []).map((name, i) => [catchmentColor(i), name]);
    const colors = DATA.bandColors[this.limits.length - 1];
    return this.limits.map((limit, i) => [colors[i], `to ${costOf(this.job, limit)}`]);
  }

  /**
   * @param {number} column
   * @param {number} row
   * @returns {string[]}
   */
  factsOf(column, row) {
    const [left, top, width, height] = this.field.window;
    const isInside = column >= left && row >= top && column < left + width && row < top + height;
    const cell = (row - top) * width + column - left;
    const cost = isInside ? this.costs.getFloat32(4 * cell, true) : -1;
    if (cost < 0) return ["no cost"];
    const nearest = this.nearest ? [`nearest ${this.nameOf(this.placeAt(cell))}`] : [];
    return [`cost ${costOf(this.job, Number(cost.toPrecision(7)))}`, ...nearest];
  }
}
