// A graph over a game's positions, in an <svg> element of any size. Its style is graph.css.
import { fill, svg } from "./dom.js";

const MARGIN = { left: 38, right: 12, top: 7, bottom: 17 };
const PIXELS_PER_TICK = 44;

export class Graph {
  #element;
  #chart = null;
  #current = 0;
  #plot = { width: 0, height: 0 };
  #cursor = svg("line", { class: "cursor" });
  #tip = svg("text", { class: "tip" });

  /** `onPick` hears the index of the position that is clicked or dragged over. */
  constructor(element, { onPick = () => {} } = {}) {
    this.#element = element;
    element.classList.add("graph");
    element.setAttribute("role", "img");
    element.addEventListener("click", (event) => this.#chart && onPick(this.#indexAt(event)));
    element.addEventListener("pointermove", (event) => {
      if (!this.#chart) return;
      this.#describe(this.#indexAt(event));
      if (event.buttons) onPick(this.#indexAt(event));
    });
    element.addEventListener("pointerleave", () => fill(this.#tip));
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  /**
   * Heights go from 0 at the bottom to 100 at the top. Each `kind` becomes a class.
   * count: how many positions.  label: what it shows.  describe(index): the text under the pointer.
   * areas: [{kind, heights}], the last on top; a height may be missing.  bars and dots: [{kind, index, height}];
   * bars grow from the middle.  levels: [{height, text}].  ticks and dividers: [{index, text}].
   */
  show(chart) {
    this.#chart = chart;
    this.#element.setAttribute("aria-label", chart.label);
    this.#draw();
  }

  point(index) {
    this.#current = index;
    const x = this.#x(index);
    const ends = { x1: x, x2: x, y1: this.#y(0), y2: this.#y(100) };
    for (const [name, value] of Object.entries(ends)) this.#cursor.setAttribute(name, value);
  }

  #x(index) {
    return MARGIN.left + (this.#plot.width * index) / Math.max(this.#chart.count - 1, 1);
  }

  #y(height) {
    return MARGIN.top + this.#plot.height * (1 - height / 100);
  }

  #indexAt(event) {
    const share = (event.clientX - this.#element.getBoundingClientRect().left - MARGIN.left) / this.#plot.width;
    return Math.round(Math.min(Math.max(share, 0), 1) * (this.#chart.count - 1));
  }

  #describe(index) {
    const onTheRight = index > this.#chart.count / 2;
    this.#tip.setAttribute("x", this.#x(index) + (onTheRight ? -8 : 8));
    this.#tip.setAttribute("y", this.#y(0) - 7);
    this.#tip.setAttribute("text-anchor", onTheRight ? "end" : "start");
    fill(this.#tip, this.#chart.describe?.(index));
  }

  #draw() {
    if (!this.#chart) return;
    const box = this.#element.getBoundingClientRect();
    this.#plot = {
      width: Math.max(box.width - MARGIN.left - MARGIN.right, 1),
      height: Math.max(box.height - MARGIN.top - MARGIN.bottom, 1),
    };
    const { areas = [], bars = [], dots = [], levels = [], ticks = [], dividers = [] } = this.#chart;
    fill(
      this.#element,
      svg("rect", { class: "plot", x: MARGIN.left, y: MARGIN.top, ...this.#plot }),
      areas.map((area) => this.#area(area)),
      bars.map((bar) => this.#bar(bar)),
      levels.map((level) => this.#level(level)),
      this.#ticks(ticks),
      dividers.map((divider) => this.#divider(divider)),
      this.#cursor,
      dots.map((dot) => svg("circle", { class: `dot ${dot.kind}`, cx: this.#x(dot.index), cy: this.#y(dot.height), r: 4.5 })),
      this.#tip,
    );
    this.point(this.#current);
  }

  #area({ kind, heights }) {
    const known = heights.flatMap((height, index) => (Number.isFinite(height) ? [[this.#x(index), this.#y(height)]] : []));
    if (!known.length) return null;
    const left = MARGIN.left, right = left + this.#plot.width, floor = this.#y(0);
    const points = [[left, floor], [left, known[0][1]], ...known, [right, known.at(-1)[1]], [right, floor]];
    return svg("polygon", { class: `area ${kind}`, points: points.join(" ") });
  }

  #bar({ kind, index, height }) {
    const width = Math.min(Math.max((1.4 * this.#plot.width) / this.#chart.count, 1), 12);
    const top = this.#y(Math.max(height, 50)), bottom = this.#y(Math.min(height, 50));
    return svg("rect", { class: `column ${kind}`, x: this.#x(index) - width / 2, y: top, width, height: bottom - top });
  }

  #level({ height, text }) {
    const y = this.#y(height);
    return [
      svg("line", { class: "level", x1: MARGIN.left, x2: MARGIN.left + this.#plot.width, y1: y, y2: y }),
      svg("text", { class: "axis", x: MARGIN.left - 5, y: y + 3.5, "text-anchor": "end" }, text),
    ];
  }

  #ticks(ticks) {
    const room = Math.max(this.#plot.width / PIXELS_PER_TICK, 1);
    const every = [1, 2, 5, 10, 20, 50, 100].find((step) => ticks.length / step <= room) ?? 500;
    const shown = ticks.filter((_, place) => (place + 1) % every === 0);
    const y = this.#y(0) + 13;
    return [
      svg("text", { class: "axis", x: MARGIN.left - 7, y, "text-anchor": "end" }, "move"),
      shown.map(({ index, text }) => svg("text", { class: "axis", x: this.#x(index), y, "text-anchor": "middle" }, text)),
    ];
  }

  #divider({ index, text }) {
    const x = this.#x(index);
    return [
      svg("line", { class: "divider", x1: x, x2: x, y1: this.#y(0), y2: this.#y(100) }),
      svg("text", { class: "phase", x: x + 4, y: MARGIN.top + 11 }, text),
    ];
  }
}
