// The legend, which explains what is on the map just now.
/* global DATA, element, Ink, make */
/* exported showLegend */
"use strict";

const MOST_KEYS = 24;
const SYMBOL = { width: 28, height: 22 };
const PLAIN = { scale: 1, isBare: 0, isFaint: 0, hasArrows: 0 };

/** @param {string} color */
function swatch(color) {
  const square = make("i");
  square.style.background = color;
  return square;
}

/** @param {(ink: Ink) => void} draw in the symbol's own pixels */
function symbol(draw) {
  const canvas = document.createElement("canvas");
  canvas.width = SYMBOL.width * devicePixelRatio;
  canvas.height = SYMBOL.height * devicePixelRatio;
  draw(new Ink(canvas, { scale: 1, left: 0, top: 0 }));
  return canvas;
}

/**
 * @param {Job[]} jobs
 * @returns {[HTMLElement, string][]}
 */
function keysOfJobs(jobs) {
  const glyphs = new Set(jobs.flatMap((job) => job.marks.map(([glyph]) => glyph)));
  const looks = new Set(jobs.flatMap((job) => job.strokes.map(({ look }) => look)));
  const [x, y] = [SYMBOL.width / 2, SYMBOL.height / 2];
  /** @type {[HTMLElement, string][]} */
  const keys = [];
  DATA.markMeanings.forEach((meaning, glyph) => {
    if (!meaning || !glyphs.has(glyph)) return;
    keys.push([symbol((ink) => ink.mark([glyph, "#fff", x, y, 1, 0, 0, ""], 0.9)), meaning]);
  });
  DATA.lookMeanings.forEach((meaning, look) => {
    if (!meaning || !looks.has(look)) return;
    const color = DATA.looks[look].casingColor === "#ffffff" ? "#000" : "#fff";
    const strokes = [{ look, color, points: [5, y, SYMBOL.width - 3, y] }];
    keys.push([symbol((ink) => ink.strokes({ strokes }, PLAIN)), meaning]);
  });
  return keys;
}

/**
 * @param {ShownField} shown
 * @returns {[HTMLElement | string, string][]}
 */
function keysOfField(shown) {
  const all = shown.keys();
  /** @type {[HTMLElement | string, string][]} */
  const keys = all
    .slice(0, MOST_KEYS)
    .map(([color, words]) => [swatch(`#${color.toString(16).padStart(6, "0")}`), words]);
  if (all.length > MOST_KEYS) keys.push(["", "and more: point at one for its name"]);
  return keys;
}

/**
 * @param {{field: ShownField | null, isHeatmap: boolean, jobs: Job[], tints: boolean[]}} shown
 *   with whether each of the data's tints shows
 */
function showLegend({ field, isHeatmap, jobs, tints }) {
  const keys = field ? keysOfField(field) : [];
  if (isHeatmap) {
    keys.push([swatch("#fff"), "cheapest"], [swatch("#000"), "dearest"], [swatch("#f00"), "blocked"]);
  }
  keys.push(...keysOfJobs(jobs));
  DATA.tints.forEach(({ color, meaning }, i) => {
    if (meaning && tints[i]) keys.push([swatch(color), meaning]);
  });
  element("legend", HTMLElement).replaceChildren(...keys.map((key) => make("li", ...key)));
}
