// The board, with the players' names and clocks and the gauge beside it.
import { Board } from "../board.js";
import { fill, html } from "../dom.js";
import { firstMove, opposite } from "./game.js";
import { MARKS, capitalised, chancesText, clockText, moveName, swatch } from "./words.js";

export function arrowsAt(node, game) {
  if (node.line) return [];
  const arrows = new Map();
  for (const { line, ballots } of node.vote?.proposals ?? []) {
    const move = firstMove(line).uci;
    arrows.set(move, { move, kind: "proposed", weight: ballots.length / game.seats.length, label: ballots.length });
  }
  const top = node.best ?? node.vote?.proposals[0].line;
  if (top) {
    const move = firstMove(top).uci, proposed = arrows.get(move);
    arrows.delete(move); // So that it comes last, and lies on top.
    arrows.set(move, { ...proposed, move, kind: "chosen" });
  }
  const better = node.move?.mark && game.linesAt(node).better;
  return [...arrows.values(), ...(better ? [{ move: better.nodes[0].move.uci, kind: "good" }] : [])];
}

function showPlayer(element, game, colour, anchor) {
  const { name, rating, totals } = game[colour];
  const clock = (anchor.turn === colour ? anchor.parent : anchor)?.move?.clock;
  const accuracy = totals?.accuracy ?? null;
  fill(
    element,
    swatch(`${colour}-side`),
    html("b", { title: `${capitalised(colour)}: ${name}` }, name),
    rating && html("span", { class: "quiet rating" }, rating),
    accuracy !== null && html("span", { class: "quiet rating" }, `· ${accuracy}% accuracy`),
    clock !== undefined && html("span", { class: "clock" }, clockText(clock)),
  );
}

export function showGauge(gauge, scored, bottom) {
  const win = scored?.win;
  gauge.classList.toggle("flipped", bottom === "black");
  gauge.classList.toggle("unknown", win === undefined);
  gauge.firstElementChild.style.height = `${win ?? 50}%`;
  gauge.title = win === undefined ? "No score here" : chancesText(scored);
}

export class Stage {
  #elements;
  #board;
  #shown = null;

  constructor(elements) {
    this.#elements = elements;
    this.#board = new Board(elements.board);
  }

  /** `bottom` is the colour at the bottom of the board. */
  show(game, node, bottom, arrows = arrowsAt(node, game)) {
    const { board, gauge, topPlayer, bottomPlayer } = this.#elements, { move, anchor } = node;
    this.#board.show({
      placement: node.placement,
      flipped: bottom === "black",
      lastMove: move?.uci,
      slide: node.parent === this.#shown,
      check: /[+#]$/.test(move?.san) ? node.turn : undefined,
      arrows,
      badge: move?.mark && { kind: move.mark, text: MARKS[move.mark].glyph },
      label: move ? `The board after ${moveName(node)}` : "The board at the start",
    });
    this.#shown = node;
    board.classList.toggle("off-game", Boolean(node.line));
    showPlayer(bottomPlayer, game, bottom, anchor);
    showPlayer(topPlayer, game, opposite(bottom), anchor);

    showGauge(gauge, this.#scoredBy(node, game), bottom);
  }

  /** The judge's lines keep the score of the position that they start from. Other lines have none. */
  #scoredBy(node, game) {
    if (!node.line) return node;
    const { better, best } = game.linesAt(node.anchor);
    return node.line === better || node.line === best ? node.line.nodes[0].parent : null;
  }
}
