// Drawing jobs and areas on a canvas, as pictures/drawing.c does for the other formats.
/* global DATA */
/* exported Ink, Sheet */
"use strict";

const POINTS_PER_FRAME = 30000;
const OFF_SCREEN = 20; // how far a mark may reach from its place

/** A canvas as one camera sees the map. */
class Ink {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = camera;
    this.width = canvas.width / devicePixelRatio;
    this.height = canvas.height / devicePixelRatio;
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.lineCap = this.pen.lineJoin = "round";
  }

  /**
   * @param {Box} box
   * @returns {Box}
   */
  onScreen([left, top, right, bottom]) {
    const { scale, left: x, top: y } = this.camera;
    return [x + left * scale, y + top * scale, x + right * scale, y + bottom * scale];
  }

  /** @param {Box} box on the screen */
  shows([left, top, right, bottom]) {
    return (
      Math.min(right, bottom) > -OFF_SCREEN &&
      left < this.width + OFF_SCREEN &&
      top < this.height + OFF_SCREEN
    );
  }

  /**
   * Enlarged pixels stay square.
   * @param {HTMLImageElement | HTMLCanvasElement} image
   * @param {Box} box
   */
  picture(image, box, opacity = 1) {
    const [left, top, right, bottom] = this.onScreen(box);
    this.pen.imageSmoothingEnabled = (right - left) * devicePixelRatio < image.width;
    this.pen.globalAlpha = opacity;
    this.pen.drawImage(image, left, top, right - left, bottom - top);
    this.pen.globalAlpha = 1;
  }

  /**
   * What `draw` covers in grey loses its colour. Not every browser has filters on a canvas.
   * @param {() => void} draw
   */
  withoutColor(draw) {
    Object.assign(this.pen, { globalCompositeOperation: "saturation", fillStyle: "#808080" });
    draw();
    this.pen.globalCompositeOperation = "source-over";
  }

  /** @param {Box} box */
  grey(box) {
    const [left, top, right, bottom] = this.onScreen(box);
    this.withoutColor(() => this.pen.fillRect(left, top, right - left, bottom - top));
  }

  /** @param {Box[]} walls */
  walls(walls) {
    this.pen.beginPath();
    for (const wall of walls) {
      const ends = this.onScreen(wall);
      if (!this.shows(ends)) continue;
      this.pen.moveTo(ends[0], ends[1]);
      this.pen.lineTo(ends[2], ends[3]);
    }
    this.line(Math.min(this.camera.scale / 8, 3), "#000");
  }

  /**
   * @param {Runs} runs
   * @param {{width: number, height: number, box: Box}} grid
   * @param {string} color
   * @param {number} opacity
   * @param {number} smallest side, so that a lone cell is seen
   */
  area(runs, grid, color, opacity, smallest) {
    const [left, top, right, bottom] = this.onScreen(grid.box);
    const [across, down] = [(right - left) / grid.width, (bottom - top) / grid.height];
    const more = Math.max(smallest - across, 0) / 2;
    this.pen.fillStyle = color;
    this.pen.globalAlpha = opacity;
    for (let i = 0; i < runs.length; i += 3) {
      const x = Math.round(left + runs[i + 1] * across - more);
      const y = Math.round(top + runs[i] * down - more);
      const xEnd = Math.round(left + (runs[i + 2] + 1) * across + more);
      const yEnd = Math.round(top + (runs[i] + 1) * down + more);
      if (yEnd > y && this.shows([x, y, xEnd, yEnd])) this.pen.fillRect(x, y, xEnd - x, yEnd - y);
    }
    this.pen.globalAlpha = 1;
  }

  /**
   * Strokes the present path.
   * @param {number} radius
   * @param {string} color
   */
  line(radius, color) {
    this.pen.lineWidth = 2 * radius;
    this.pen.strokeStyle = color;
    this.pen.stroke();
  }

  /**
   * Leaves out points that would not show apart from the last.
   * @param {number[]} points
   */
  trace(points) {
    const { scale, left, top } = this.camera;
    this.pen.beginPath();
    for (let i = 0, x = Infinity, y = Infinity; i < points.length; i += 2) {
      const isApart = (Math.abs(points[i] - x) + Math.abs(points[i + 1] - y)) * scale > 2;
      if (!isApart && i + 2 < points.length) continue;
      [x, y] = [points[i], points[i + 1]];
      this.pen.lineTo(left + x * scale, top + y * scale);
    }
  }

  /**
   * @param {{strokes: Stroke[]}} job
   * @param {Emphasis} emphasis
   */
  strokes(job, { scale, isBare, isFaint }) {
    for (const { look, color, points } of job.strokes) {
      const { radius, casing, casingColor, isDashed } = DATA.looks[look];
      this.pen.setLineDash(isDashed ? DATA.dash.map((length) => length * scale) : []);
      this.trace(points);
      if (!isBare) this.line(casing * scale, casingColor);
      this.line(isBare ? Math.max(scale, 0.5) : radius * scale, isFaint ? DATA.faintColor : color);
    }
    this.pen.setLineDash([]);
  }

  /**
   * @param {Mark} mark
   * @param {number} size
   */
  mark([glyph, ownColor, mapX, mapY, alongX, alongY, number], size) {
    const [x, y] = this.onScreen([mapX, mapY, mapX, mapY]);
    for (const [fromX, fromY, toX, toY, radius, color] of DATA.glyphs[glyph]) {
      this.pen.beginPath();
      // Not every browser draws a line of no length.
      for (const [ahead, aside, hair] of [[fromX, fromY, 0], [toX, toY, 0.01]]) {
        const offset = [ahead * alongX - aside * alongY, ahead * alongY + aside * alongX];
        this.pen.lineTo(x + offset[0] * size + hair, y + offset[1] * size);
      }
      this.line(radius * size, color || ownColor);
    }
    if (!number) return;
    Object.assign(this.pen, { fillStyle: "#000", font: "12px sans-serif", textAlign: "center" });
    this.pen.fillText(String(number), x, y + 4.2);
  }

  /**
   * @param {Job} job
   * @param {Emphasis} emphasis
   */
  marks(job, { scale, isBare, hasArrows }) {
    for (const mark of isBare ? [] : job.marks) {
      if (hasArrows || mark[0] !== DATA.arrow) this.mark(mark, mark[6] ? 1 : scale);
    }
  }

  /** @param {Job} job */
  labels(job) {
    Object.assign(this.pen, { font: "13px sans-serif", fillStyle: "#000", strokeStyle: "#fff" });
    this.pen.lineWidth = 3;
    for (const [, , mapX, mapY, , , , label] of job.marks) {
      const [x, y] = this.onScreen([mapX, mapY, mapX, mapY]);
      const width = this.pen.measureText(label).width;
      const left = x + 12 + width < this.width ? x + 12 : x - 12 - width;
      this.pen.textAlign = "left";
      this.pen.strokeText(label, left, y + 4.5);
      this.pen.fillText(label, left, y + 4.5);
    }
  }
}

/**
 * Many jobs, drawn a part in each frame so that the page stays quick. Until they are all there for
 * a new camera, the last whole drawing is stretched to fit.
 */
class Sheet {
  static blank() {
    const canvas = document.createElement("canvas");
    canvas.getContext("2d", { willReadFrequently: true });
    return canvas;
  }

  /** @param {() => void} onReady */
  constructor(onReady) {
    this.onReady = onReady;
    this.request = 0;
    this.spare = Sheet.blank();
    this.whole = Sheet.blank();
    /** @type {Box | null} what that covers */
    this.box = null;
  }

  /**
   * @param {HTMLCanvasElement} like
   * @param {Camera} camera
   * @param {Job[]} jobs in the order in which to draw them
   * @param {boolean} allFaint
   */
  begin(like, camera, jobs, allFaint) {
    cancelAnimationFrame(this.request);
    Object.assign(this.spare, { width: like.width, height: like.height });
    const steps = this.draw(new Ink(this.spare, camera), jobs, allFaint);
    const goOn = () => {
      this.request = steps.next().done ? 0 : requestAnimationFrame(goOn);
      if (!this.request) this.onReady();
    };
    this.request = requestAnimationFrame(goOn);
  }

  /**
   * @param {Ink} ink
   * @param {Job[]} jobs
   * @param {boolean} allFaint
   */
  *draw(ink, jobs, allFaint) {
    const shown = jobs.filter((job) => ink.shows(ink.onScreen(job.box)));
    let work = 0;
    for (const standsOut of [false, true]) {
      for (const part of [ink.strokes, ink.marks]) {
        for (const job of shown) {
          if (Boolean(job.hasFailed || job.hasChanged) !== standsOut) continue;
          part.call(ink, job, allFaint ? { ...job.emphasis, isBare: 1, isFaint: 1 } : job.emphasis);
          work += 20;
          for (const stroke of part === ink.strokes ? job.strokes : []) work += stroke.points.length / 2;
          if (work < POINTS_PER_FRAME) continue;
          work = 0;
          ink.pen.getImageData(0, 0, 1, 1); // or the browser would save all the work for the end
          yield;
        }
      }
    }
    const { scale, left, top } = ink.camera;
    this.box = [-left / scale, -top / scale, (ink.width - left) / scale, (ink.height - top) / scale];
    [this.whole, this.spare] = [this.spare, this.whole];
  }
}
