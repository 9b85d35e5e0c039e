// A chessboard in an <svg> element. It knows no rules, and draws what it is given. Its style is board.css.
import { fill, svg } from "./dom.js";
import { FILES, colourOf } from "./placement.js";

export const SQUARE = 45; // The size in which the pieces are drawn.
export const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SQUARES = [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank));
const SLIDE_MILLISECONDS = 140;
// From an arrow's end to its label, the room that a label takes, and the least length of an arrow with a whole head.
const LABEL_INSET = 10.5, LABEL_ROOM = 11, SHORTEST_ARROW = 28;

/** Gives each labelled course a `spot`. Where two would overlap, the longer arrow ends earlier. */
function withLabelsApart(courses) {
  const taken = [], isTaken = ({ x, y }) => taken.some((other) => Math.hypot(other.x - x, other.y - y) < LABEL_ROOM);
  for (const course of courses.filter(({ label }) => label).sort((a, b) => a.length - b.length)) {
    const { cx, cy, angle } = course, at = (reach) => ({ x: cx + reach * Math.cos(angle), y: cy + reach * Math.sin(angle) });
    let reach = course.length - LABEL_INSET;
    while (isTaken(at(reach))) reach -= 1;
    taken.push((course.spot = at(reach)));
    course.length = Math.max(reach + LABEL_INSET, SHORTEST_ARROW);
  }
  return courses;
}

export class Board {
  #element;
  #pieces;
  #flipped = false;

  /** `pieces` is the address of an SVG file with ids such as "white-pawn". By default they are in this document. */
  constructor(element, { pieces = "" } = {}) {
    this.#element = element;
    this.#pieces = pieces;
    element.classList.add("board");
    element.setAttribute("viewBox", `0 0 ${8 * SQUARE} ${8 * SQUARE}`);
    element.setAttribute("role", "img");
  }

  /**
   * placement: see placement.js.  lastMove: in UCI notation.  slide: whether its piece glides into place.
   * check: "white" or "black".  arrows: [{move, kind, weight from 0 to 1, label}], the last on top.
   * badge: {kind, text}, on the last move's square.  Each `kind` becomes a class.
   */
  show({ placement, flipped = false, lastMove = "", slide = false, check, arrows = [], badge, label = "The board" }) {
    this.#flipped = flipped;
    const from = lastMove.slice(0, 2), to = lastMove.slice(2, 4);
    const king = check && SQUARES.find((square) => placement.get(square) === (check === "white" ? "K" : "k"));
    const pieces = new Map([...placement].map(([square, piece]) => [square, this.piece(square, piece)]));
    const courses = withLabelsApart(arrows.map((arrow) => this.#course(arrow, arrows)));
    this.#element.setAttribute("aria-label", label);
    fill(
      this.#element,
      SQUARES.map((square) => this.#square(square, square === from || square === to)),
      king && svg("circle", { class: "check", ...this.centre(king), r: SQUARE * 0.46 }),
      [...pieces.values()],
      courses.map((course) => this.#arrow(course)),
      courses.map((course) => this.#arrowLabel(course)),
      badge && this.#badge(to, badge),
    );
    if (slide && pieces.has(to)) this.#slide(pieces.get(to), from, to);
  }

  corner(square) {
    const file = FILES.indexOf(square[0]), rank = square[1] - 1;
    return { x: SQUARE * (this.#flipped ? 7 - file : file), y: SQUARE * (this.#flipped ? rank : 7 - rank) };
  }

  centre(square) {
    const { x, y } = this.corner(square);
    return { cx: x + SQUARE / 2, cy: y + SQUARE / 2 };
  }

  #square(square, highlighted) {
    const { x, y } = this.corner(square), place = { x, y, width: SQUARE, height: SQUARE };
    const shade = ((x + y) / SQUARE) % 2 ? "dark" : "light";
    return [
      svg("rect", { ...place, class: shade }),
      highlighted && svg("rect", { ...place, class: "last-move" }),
      x === 0 && svg("text", { class: `on-${shade}`, x: 1.5, y: y + 8.5 }, square[1]),
      y === 7 * SQUARE && svg("text", { class: `on-${shade}`, x: x + SQUARE - 6.5, y: y + SQUARE - 2.5 }, square[0]),
    ];
  }

  piece(square, piece) {
    const href = `${this.#pieces}#${colourOf(piece)}-${PIECE_NAMES[piece.toLowerCase()]}`;
    return svg("use", { href, ...this.corner(square), "data-square": square });
  }

  #slide(piece, from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const start = this.corner(from), end = this.corner(to);
    const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
    piece.animate({ transform }, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
  }

  /** Arrows that meet on a square stop short of its centre, so that each head can be seen. */
  #course(arrow, all) {
    const target = arrow.move.slice(2, 4), from = this.centre(arrow.move.slice(0, 2)), to = this.centre(target);
    const shortfall = all.some((other) => other !== arrow && other.move.slice(2, 4) === target) ? 12 : 0;
    const across = to.cx - from.cx, down = to.cy - from.cy;
    return { ...arrow, ...from, length: Math.hypot(across, down) - shortfall, angle: Math.atan2(down, across) };
  }

  #arrow({ move, kind, weight = 0.6, cx, cy, length, angle }) {
    const shaft = 1.8 + 3 * weight, head = shaft + 6.5, tail = 12, neck = length - 16;
    const side = [[tail, shaft], [neck, shaft], [neck, head]];
    const outline = [...side, [length + 4, 0], ...side.map(([x, y]) => [x, -y]).reverse()];
    const transform = `translate(${cx} ${cy}) rotate(${(angle * 180) / Math.PI})`;
    return svg("polygon", { class: `arrow ${kind}`, "data-move": move, points: outline.join(" "), transform });
  }

  #arrowLabel({ label, spot }) {
    return spot && svg("text", { class: "label", ...spot }, label);
  }

  #badge(square, { kind, text }) {
    const radius = 9, { x, y } = this.corner(square);
    const cx = Math.min(x + SQUARE - 3, 8 * SQUARE - radius), cy = Math.max(y + 3, radius);
    const sign = svg("text", { class: "label", x: cx, y: cy }, text);
    return svg("g", { class: `badge ${kind}` }, svg("circle", { cx, cy, r: radius }), sign);
  }
}
