// What is said of the pixel that is pointed at.
/* global DATA, readArray */
/* exported Ground, pointOf */
"use strict";

const BLOCKED = 65535;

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

class Ground {
  static async load() {
    const measures = await Promise.all(DATA.measures.map(({ values }) => readArray(values, 4)));
    return new Ground(await readArray(DATA.cellLayers, 1), await readArray(DATA.penalties, 2), measures);
  }

  /**
   * @param {DataView} layers
   * @param {DataView} penalties
   * @param {DataView[]} measures
   */
  constructor(layers, penalties, measures) {
    this.layers = layers;
    this.penalties = penalties;
    this.measures = measures;
  }

  /**
   * @param {{x: number, y: number}} pixel
   * @param {ShownField | null} field
   * @returns {string[]}
   */
  factsOf({ x, y }, field) {
    const { width, height, box } = DATA.grid;
    const column = Math.floor(((x + 0.5 - box[0]) / (box[2] - box[0])) * width);
    const row = Math.floor(((y + 0.5 - box[1]) / (box[3] - box[1])) * height);
    if (column < 0 || row < 0 || column >= width || row >= height) return ["outside the grid"];
    const [name, meaning] = DATA.layers[this.layers.getUint8(row * width + column)] || ["unknown", ""];
    const penalty = this.penalties.getUint16(2 * (row * width + column), true);
    const facts = [name];
    if (penalty === BLOCKED) facts.push("blocked");
    else if (penalty > 0 || !DATA.hasFrictions) facts.push(`penalty ${penalty}`);
    const isIdle = DATA.hasFrictions && meaning === "penalty 0";
    if (meaning && !isIdle && !facts.includes(meaning)) facts[0] += ` (${meaning})`;
    DATA.measures.forEach(({ name, unit }, i) => {
      const value = this.measures[i].getFloat32(4 * (y * DATA.width + x), true);
      if (isFinite(value)) facts.push(`${name} ${Number(value.toPrecision(6))} ${unit}`.trim());
    });
    return field ? [...facts, ...field.factsOf(column, row)] : facts;
  }
}
