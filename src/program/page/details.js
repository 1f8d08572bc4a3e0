// What is said of the chosen job.
/* global DATA, element, make, say, costOf, statusOf */
/* exported showDetails */
"use strict";

/**
 * @param {Job} job
 * @param {Matrix} matrix
 */
function tableOf(job, { from, to, costs }) {
  const corner = job.costIsTime ? `from \\ to, in ${DATA.timeUnit}` : "from \\ to";
  const head = make("tr", ...[corner, ...to].map((name) => make("th", name)));
  /** @type {(cost: number | null) => HTMLElement} */
  const cell = (cost) =>
    cost === null ? Object.assign(make("td", "none"), { className: "failed" }) : make("td", `${cost}`);
  const rows = costs.map((row, y) => make("tr", make("th", from[y]), ...row.map(cell)));
  return make("table", head, ...rows);
}

/**
 * @param {Job} job
 * @param {Matrix} matrix
 * @returns {HTMLElement[]}
 */
function describeMatrix(job, matrix) {
  const { width, height, from, to, pairs, missing } = matrix;
  const lacks = matrix.isCapped ? "no path within max_cost" : "no path";
  const named = pairs.map(([start, goal]) => `${start} \u2192 ${goal}`);
  if (missing > pairs.length) named.push(`and ${missing - pairs.length} more`);
  const verdict = `${missing} of ${width * height} pairs ${missing === 1 ? "has" : "have"} ${lacks}`;
  const parts = [make("p", missing > 0 ? `${verdict}: ${named.join(", ")}` : "Every pair has a path.")];
  if (from.length < height || to.length < width) {
    const shown = `${from.length} of ${height} rows and ${to.length} of ${width} columns`;
    parts.push(make("p", `The table has the first ${shown}. The results have them all.`));
  }
  return [...parts, make("div", tableOf(job, matrix))];
}

/** @param {Job | null} job */
function showDetails(job) {
  element("chosen", HTMLElement).hidden = !job;
  if (!job) return;
  const facts = [job.kind, statusOf(job)];
  if (job.profile) facts.push(`profile ${job.profile}`);
  if (job.status === "invalid" && job.line > 0) facts.push(`line ${job.line}`);
  if (job.cost !== null) facts.push(`cost ${costOf(job, job.cost)}`);
  if (job.time !== null) facts.push(`time ${job.time} ${DATA.timeUnit}`);
  if (job.length !== null) facts.push(`length ${job.length} ${DATA.lengthUnit}`);
  say("chosen-id", job.id);
  say("chosen-result", facts.filter(Boolean).join(" \u00b7 "));
  say("chosen-notes", job.notes);
  say("chosen-limit", job.limit);
  say("chosen-meta", job.meta);
  element("matrix", HTMLElement).replaceChildren(...(job.matrix ? describeMatrix(job, job.matrix) : []));
}
