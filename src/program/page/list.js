// The list of jobs: sorting, filtering and choosing.
/* global DATA, element, say, costOf */
/* exported JobList, statusOf */
"use strict";

const ROWS_AT_ONCE = 200;
const NAMES = new Intl.Collator("en", { numeric: true });

/** @param {Job} job */
function changeOf(job) {
  if (job.status === "gone") return "gone";
  return /^added: /m.test(job.notes) ? "added" : "changed";
}

/** @param {Job} job */
function statusOf(job) {
  const isOk = job.status === "ok" || job.status === "partial";
  const words = [];
  if (job.hasFailed) words.push(`\u2717 ${isOk ? "not as expected" : job.status}`);
  else if (!job.hasChanged || !["ok", "gone"].includes(job.status)) words.push(job.status);
  if (job.hasChanged) words.push(`\u0394\u00a0${changeOf(job)}`);
  return words.join(", ");
}

/**
 * What the filter looks in. It has the summary's words too.
 * @param {Job} job
 */
function wordsOf(job) {
  const counted = [job.hasFailed ? "failed" : "", job.hasChanged ? "changed" : ""];
  return [job.id, job.kind, job.status, statusOf(job), job.meta, ...counted].join(" ").toLowerCase();
}

function whyEmpty() {
  if (DATA.jobs.length === 0) return "This run has no jobs.";
  if (DATA.leftOut === 0) return "No job matches.";
  return "No job matches. Past 10,000 jobs, the page keeps only those that failed or changed.";
}

/**
 * Failures and changes come first, and those that are both before all.
 * @param {Job} job
 */
function rankOf(job) {
  return -2 * job.hasChanged - job.hasFailed - (job.hasFailed && job.notes ? 2 : 0);
}

/** @type {Record<string, (a: Job, b: Job) => number>} */
const ORDERS = {
  id: (a, b) => NAMES.compare(a.id, b.id),
  status: (a, b) => rankOf(a) - rankOf(b) || NAMES.compare(a.status, b.status),
  cost: (a, b) => Number(a.cost) - Number(b.cost),
  length: (a, b) => Number(a.length) - Number(b.length),
};

class JobList {
  /** @param {{filtered: () => void, chosen: () => void}} on */
  constructor(on) {
    this.on = on;
    this.rows = element("rows", HTMLTableSectionElement);
    this.filter = element("filter", HTMLInputElement);
    this.onlyNotable = element("only-notable", HTMLInputElement);
    this.more = element("more", HTMLButtonElement);
    this.order = { key: "status", sign: 1 };
    /** @type {Job[]} those that pass the filter, in order */
    this.jobs = [];
    /** @type {Job | null} */
    this.chosen = null;
    for (const control of [this.filter, this.onlyNotable]) {
      control.addEventListener("input", () => {
        this.refill();
        on.filtered();
      });
    }
    for (const head of element("list", HTMLElement).querySelectorAll("th")) {
      head.addEventListener("click", () => this.sortBy(head));
    }
    this.more.addEventListener("click", () => this.addRows());
    this.rows.addEventListener("keydown", (event) => this.type(event));
    this.refill();
  }

  /** @param {HTMLElement} head */
  sortBy(head) {
    const key = String(head.dataset.key);
    this.order = { key, sign: key === this.order.key ? -this.order.sign : 1 };
    for (const other of document.querySelectorAll("th")) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.refill();
  }

  /** Jobs with no number to sort by come last, either way. */
  refill() {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const { key, sign } = this.order;
    /** @type {(job: Job) => number} */
    const lacks = (job) => Number(Reflect.get(job, key) === null);
    this.jobs = DATA.jobs
      .filter((job) => job.hasFailed || job.hasChanged || !this.onlyNotable.checked)
      .filter((job) => words.every((word) => !word || wordsOf(job).includes(word)))
      .sort((a, b) => lacks(a) - lacks(b) || sign * ORDERS[key](a, b));
    this.rows.replaceChildren();
    element("list", HTMLElement).scrollTop = 0;
    say("empty", this.jobs.length > 0 ? "" : whyEmpty());
    this.addRows();
  }

  addRows() {
    const first = this.rows.rows.length;
    for (const job of this.jobs.slice(first, first + ROWS_AT_ONCE)) {
      const row = this.rows.insertRow();
      const name = row.insertCell().appendChild(document.createElement("button"));
      name.textContent = name.title = job.id || '""';
      Object.assign(row.insertCell(), {
        textContent: statusOf(job),
        className: job.hasFailed ? "failed" : job.hasChanged ? "changed" : "",
      });
      for (const number of [job.cost === null ? null : costOf(job, job.cost), job.length]) {
        Object.assign(row.insertCell(), { textContent: number, className: "number" });
      }
      row.addEventListener("click", ({ detail: clicks }) => {
        this.choose(job === this.chosen && clicks > 0 ? null : job); // a key makes no clicks
      });
    }
    const left = this.jobs.length - this.rows.rows.length;
    Object.assign(this.more, { hidden: left === 0, textContent: `Show more (${left} left)` });
    this.markChosen();
  }

  /** Tab stops at one row, and the arrows go on from there. */
  markChosen() {
    const index = this.jobs.indexOf(/** @type {Job} */ (this.chosen));
    const stop = index >= 0 && index < this.rows.rows.length ? index : 0;
    this.rows.querySelectorAll("button").forEach((name, i) => {
      name.tabIndex = i === stop ? 0 : -1;
      this.rows.rows[i].removeAttribute("aria-current");
      if (i === index) this.rows.rows[i].setAttribute("aria-current", "true");
    });
  }

  /** @param {Job | null} job */
  choose(job) {
    this.chosen = job;
    this.markChosen();
    this.on.chosen();
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const row = /** @type {HTMLElement} */ (event.target).closest("tr");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!row || !step) return;
    event.preventDefault();
    const here = row.sectionRowIndex;
    const next = this.jobs[here] === this.chosen ? here + step : here;
    const index = Math.min(Math.max(next, 0), this.jobs.length - 1);
    if (index === this.rows.rows.length) this.addRows();
    this.choose(this.jobs[index]);
    this.rows.querySelectorAll("button")[index].focus();
  }
}
