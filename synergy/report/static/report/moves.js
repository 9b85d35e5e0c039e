// The list of the game's moves.
import { fill, html } from "../dom.js";
import { MoveButtons } from "./buttons.js";
import { capitalised, markedSan, ownMark } from "./words.js";

/** How far to scroll so that an item and its neighbours are in view. Mostly not at all. */
function overhang(start, size, viewStart, viewSize) {
  const margin = Math.min(1.5 * size, (viewSize - size) / 2);
  return Math.min(start - margin - viewStart, 0) + Math.max(start + size + margin - viewStart - viewSize, 0);
}

export function endingText(game) {
  const { over, move } = game.nodes.at(-1);
  const cause = game.ending ?? (over && move?.san.endsWith("#") ? "checkmate" : "");
  return [game.result, cause && capitalised(cause)].filter(Boolean).join(" · ");
}

const hasNotes = (node) => Boolean(node.move?.comment || node.variations.length);

export class MoveList {
  #element;
  #buttons;

  constructor(element, game, go) {
    this.#element = element;
    this.#buttons = new MoveButtons(go);
    const turns = [];
    for (const node of game.nodes.slice(1)) {
      const { turn, number } = node.parent;
      if (turn === "white" || !turns.length) {
        turns.push(html("div", { class: "turn" }, html("span", {}, number), turn === "black" && html("span", {}, "…")));
      }
      turns.at(-1).append(this.#button(node));
    }
    const ending = endingText(game);
    const legend = [
      game.moves.some((move) => move.glyphs) && html("span", {}, ownMark({ glyphs: "!?" }), " your mark"),
      game.nodes.some(hasNotes) && html("span", {}, html("span", { class: "own" }, "•"), " your notes"),
    ];
    fill(element, turns, ending ? html("p", { class: "ending" }, ending) : null, html("p", { class: "legend" }, legend));
  }

  #button(node) {
    const { move } = node;
    return this.#buttons.add(
      node,
      html("span", { class: move.mark ?? (move.only === "found" ? "good" : undefined) }, markedSan(move)),
      ownMark(move),
      hasNotes(node) && html("span", { class: "own noted", title: "Your comment or variation" }, "•"),
      html("span", { class: "score" }, node.score),
    );
  }

  // Not scrollIntoView, which would also scroll the page.
  select(node) {
    const list = this.#element, button = this.#buttons.select(node);
    if (!button) return list.scrollTo(0, 0);
    list.scrollBy(
      overhang(button.offsetLeft, button.offsetWidth, list.scrollLeft, list.clientWidth),
      overhang(button.offsetTop, button.offsetHeight, list.scrollTop, list.clientHeight),
    );
  }
}
