// What pictures/overlay_page.c writes, and how to decode it. The scripts share one scope.
/* exported DATA, element, make, say, costOf, readArray, boxOfCells, prepareJob */
"use strict";

/**
 * Places are in the map's pixels, and sizes in the screen's.
 * @typedef {[number, number, number, number]} Box left, top, right and bottom
 * @typedef {number[]} Runs a row, a first column and a last, again and again
 * @typedef {[number, string, number, number, number, number, number, string]} Mark
 *   its glyph, colour, place, heading, number and label
 * @typedef {{look: number, color: string, points: number[]}} Stroke
 * @typedef {{scale: number, isBare: number, isFaint: number, hasArrows: number}} Emphasis
 *
 * @typedef {object} Job
 * @property {string} id
 * @property {string} meta
 * @property {string} kind
 * @property {string} status
 * @property {string} notes
 * @property {string} limit says what is not shown of it
 * @property {string} profile
 * @property {number} line in the job file, or 0
 * @property {Runs} edits the outlines of its own, in pixels
 * @property {number | null} cost
 * @property {number} costIsTime
 * @property {number | null} time
 * @property {number | null} length
 * @property {number} hasFailed
 * @property {number} hasChanged
 * @property {number} reach an index into the areas, or -1
 * @property {number} field likewise
 * @property {Emphasis} emphasis
 * @property {Stroke[]} strokes
 * @property {Mark[]} marks
 * @property {Matrix} [matrix]
 * @property {string[]} [names] of the places that a field's `nearest` counts
 * @property {Box} box set by prepareJob
 *
 * @typedef {object} Matrix
 * @property {number} width
 * @property {number} height
 * @property {string[]} from the first rows' names,
 * @property {string[]} to the first columns',
 * @property {(number | null)[][]} costs and their entries
 * @property {number} missing how many pairs have no cost,
 * @property {[string, string][]} pairs and the first of those
 * @property {boolean} isCapped by a max_cost
 *
 * @typedef {object} Field
 * @property {[number, number, number, number]} window its first cell, and its size
 * @property {number} low the cost at which the first colour begins
 * @property {number} band the range of costs in each colour
 * @property {number} bands
 * @property {string} costs an array of floats, below 0 for none
 * @property {string} [nearest] an array of 32 bits, likewise
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} notes
 * @property {number} leftOut
 * @property {number} width
 * @property {number} height
 * @property {[number, number]} first the point of the first pixel,
 * @property {[number, number]} step and from it to the next
 * @property {{width: number, height: number, box: Box}} grid
 * @property {string} terrain
 * @property {string} heatmap
 * @property {string} cellLayers an array of bytes
 * @property {string} penalties an array of 16 bits
 * @property {[string, string][]} layers each one's name and meaning
 * @property {{name: string, unit: string, values: string}[]} measures with a float for each pixel
 * @property {number} hasFrictions
 * @property {string} timeUnit
 * @property {string} lengthUnit
 * @property {Box[]} thinWalls
 * @property {Field[]} fields
 * @property {number[][]} bandColors for one band, for two, and so on
 * @property {{color: string, meaning: string}[]} tints reached, changed, zones and outlines
 * @property {string[]} markMeanings
 * @property {string[]} lookMeanings
 * @property {Runs} reached
 * @property {Runs} changed
 * @property {Runs} outlines in pixels, where the others are in cells
 * @property {Runs[]} areas
 * @property {number[]} dash
 * @property {number} reachOpacity
 * @property {number} bandOpacity
 * @property {number} changedOpacity
 * @property {string} faintColor
 * @property {string} reachedColor
 * @property {string} changedColor
 * @property {string} outlineColor
 * @property {{radius: number, casing: number, casingColor: string, isDashed: number}[]} looks
 * @property {[number, number, number, number, number, string][][]} glyphs
 *   lines, each with its ends, radius and colour, which is empty for the mark's own
 * @property {number} arrow its glyph
 * @property {Job[]} jobs
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {...(Node | string)} children of which strings stay text
 */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @type {Data} */
const DATA = JSON.parse(element("data", HTMLScriptElement).text);

/**
 * @param {Job} job
 * @param {number} cost
 */
function costOf(job, cost) {
  return job.costIsTime ? `${cost} ${DATA.timeUnit}` : String(cost);
}

/**
 * The text is Base64 of a deflated plane for each byte of the items.
 * @param {string} text
 * @param {number} size of an item, in bytes
 * @returns {Promise<DataView>} with the items little-endian
 */
async function readArray(text, size) {
  const letters = atob(text);
  const packed = new Uint8Array(letters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = letters.charCodeAt(i);
  const inflater = new (Reflect.get(window, "DecompressionStream"))("deflate");
  const stream = new Blob([packed]).stream().pipeThrough(inflater);
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < size; plane++) {
    for (let to = plane; to < bytes.length; to += size) bytes[to] = planes[from++];
  }
  return new DataView(bytes.buffer);
}

/**
 * @param {[number, number, number, number]} cells the first, and how many across and down
 * @returns {Box}
 */
function boxOfCells([x, y, width, height]) {
  const [left, top, right, bottom] = DATA.grid.box;
  const [across, down] = [(right - left) / DATA.grid.width, (bottom - top) / DATA.grid.height];
  return [left + x * across, top + y * down, left + (x + width) * across, top + (y + height) * down];
}

/** @param {Runs} runs from the top row down */
function boxOfRuns(runs) {
  let [first, last] = [Infinity, -Infinity];
  for (let i = 0; i < runs.length; i += 3) {
    first = Math.min(first, runs[i + 1]);
    last = Math.max(last, runs[i + 2]);
  }
  return boxOfCells([first, runs[0], last + 1 - first, runs[runs.length - 3] + 1 - runs[0]]);
}

const AREA_BOXES = DATA.areas.map(boxOfRuns);
const FIELD_BOXES = DATA.fields.map((field) => boxOfCells(field.window));

/**
 * Turns a job's points, each in sixteenths of a pixel from the last, into places, and bounds all
 * that is drawn of it.
 * @param {Job} job
 */
function prepareJob(job) {
  const box = (job.box = [Infinity, Infinity, -Infinity, -Infinity]);
  /** @type {(axis: number, value: number) => void} */
  const include = (axis, value) => {
    box[axis] = Math.min(box[axis], value);
    box[axis + 2] = Math.max(box[axis + 2], value);
  };
  for (const { points } of job.strokes) {
    for (let i = 0; i < points.length; i++) {
      points[i] = points[i] / 16 + (i > 1 ? points[i - 2] : 0);
      include(i % 2, points[i]);
    }
  }
  for (const [, , x, y] of job.marks) {
    include(0, x);
    include(1, y);
  }
  for (const area of [AREA_BOXES[job.reach], FIELD_BOXES[job.field]]) {
    if (area) area.forEach((value, i) => include(i % 2, value));
  }
}
