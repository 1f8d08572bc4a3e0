// The part of the map that shows, and moving it by pointer and by keyboard.
/* global DATA */
/* exported MapView */
"use strict";

/** @typedef {{scale: number, left: number, top: number}} Camera on screen = left + x * scale */

const CLOSEST_SCALE = 128;
const FRAME_MARGIN = 40;
const LONGEST_CLICK = 4; // a pointer that moves further is dragging

class MapView {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{moved: () => void, pointed: () => void, picked: () => void}} on
   */
  constructor(canvas, on) {
    this.canvas = canvas;
    this.on = on;
    /** @type {Camera} */
    this.camera = { scale: 1, left: 0, top: 0 };
    /** The pixel that is pointed at. */
    this.cursor = { x: DATA.width >> 1, y: DATA.height >> 1, isShown: false };
    /** @type {Map<number, {x: number, y: number}>} the pointers that are down */
    this.pressed = new Map();
    this.dragged = 0;
    /** @type {Box | null} what was last framed, until the user moves the map */
    this.framed = null;
    this.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.pressed.delete(event.pointerId));
    canvas.addEventListener("keydown", (event) => this.type(event));
    canvas.addEventListener("wheel", (event) => this.roll(event), { passive: false });
  }

  /** @param {Box} box */
  frame(box) {
    const [left, top, right, bottom] = box;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(
      Math.max(width - FRAME_MARGIN, 1) / (right - left),
      Math.max(height - FRAME_MARGIN, 1) / (bottom - top),
      CLOSEST_SCALE
    );
    const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.camera = { scale, left: width / 2 - middle.x * scale, top: height / 2 - middle.y * scale };
    this.framed = box;
    this.size = { width, height };
    this.on.moved();
  }

  /** What was framed is framed again, and otherwise the middle stays the middle. */
  resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.framed) this.frame(this.framed);
    else this.pan((width - this.size.width) / 2, (height - this.size.height) / 2);
    this.size = { width, height };
  }

  /**
   * Frames a box, and moves the cursor to its middle without showing it.
   * @param {Box} box
   */
  visit(box) {
    const [x, y] = [(box[0] + box[2]) >> 1, (box[1] + box[3]) >> 1];
    this.cursor = { x, y, isShown: false };
    this.frame(box);
    this.on.pointed();
  }

  fit() {
    this.frame([0, 0, DATA.width, DATA.height]);
  }

  /**
   * The place on the screen stays where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const { scale, left, top } = this.camera;
    const furthest = Math.min(100 / Math.max(DATA.width, DATA.height), scale);
    const ratio = Math.min(Math.max(scale * factor, furthest), CLOSEST_SCALE) / scale;
    this.camera = { scale: scale * ratio, left: x + (left - x) * ratio, top: y + (top - y) * ratio };
    this.framed = null;
    this.on.moved();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    const { scale, left, top } = this.camera;
    this.camera = { scale, left: left + x, top: top + y };
    this.framed = null;
    this.on.moved();
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.dragged = this.pressed.size > 0 ? Infinity : 0;
    this.pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    this.canvas.setPointerCapture(event.pointerId);
  }

  /**
   * One pointer pans. With two, the map stays under both.
   * @param {number} id
   * @param {number} x
   * @param {number} y
   */
  drag(id, x, y) {
    const from = this.pressed.get(id);
    if (!from || (from.x === x && from.y === y)) return;
    this.pressed.delete(id);
    const [other] = this.pressed.values();
    this.pressed.set(id, { x, y });
    this.dragged += Math.hypot(x - from.x, y - from.y);
    if (!other) return this.pan(x - from.x, y - from.y);
    const before = Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1);
    this.pan((x - from.x) / 2, (y - from.y) / 2);
    this.zoom(Math.hypot(x - other.x, y - other.y) / before, (x + other.x) / 2, (y + other.y) / 2);
  }

  /** @param {PointerEvent} event */
  move({ pointerId, offsetX: x, offsetY: y }) {
    this.drag(pointerId, x, y);
    const { scale, left, top } = this.camera;
    this.point(Math.floor((x - left) / scale), Math.floor((y - top) / scale));
  }

  /** @param {PointerEvent} event */
  release(event) {
    const isClick = this.pressed.delete(event.pointerId) && this.dragged < LONGEST_CLICK;
    this.move(event);
    if (isClick && this.cursor.isShown) this.on.picked();
  }

  /** @param {WheelEvent} event */
  roll(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    this.zoom(2 ** (-pixels / 300), event.offsetX, event.offsetY);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  point(x, y) {
    const isShown = x >= 0 && y >= 0 && x < DATA.width && y < DATA.height;
    this.cursor = isShown ? { x, y, isShown } : { ...this.cursor, isShown };
    this.on.pointed();
  }

  cursorOnScreen() {
    const { scale, left, top } = this.camera;
    return { x: left + (this.cursor.x + 0.5) * scale, y: top + (this.cursor.y + 0.5) * scale };
  }

  /**
   * Moves the cursor, and the map as far as keeps that in sight.
   * @param {number} right
   * @param {number} down
   */
  step(right, down) {
    /** @type {(value: number, low: number, high: number) => number} */
    const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
    this.point(
      clamp(this.cursor.x + right, 0, DATA.width - 1),
      clamp(this.cursor.y + down, 0, DATA.height - 1)
    );
    const { x, y } = this.cursorOnScreen();
    const margin = FRAME_MARGIN / 2;
    const across = clamp(x, margin, this.canvas.clientWidth - margin) - x;
    const along = clamp(y, margin, this.canvas.clientHeight - margin) - y;
    if (across || along) this.pan(across, along);
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const far = event.shiftKey ? Math.ceil(60 / this.camera.scale) : 1;
    const middle = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
    const { x, y } = this.cursor.isShown ? this.cursorOnScreen() : middle;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.step(-far, 0),
      ArrowRight: () => this.step(far, 0),
      ArrowUp: () => this.step(0, -far),
      ArrowDown: () => this.step(0, far),
      "+": () => this.zoom(2, x, y),
      "=": () => this.zoom(2, x, y),
      "-": () => this.zoom(0.5, x, y),
      0: () => this.fit(),
      Enter: () => this.on.picked(),
    };
    if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }
}
