// What a review says of a whole game: each side's totals, and the moments that decided it.
import { fill, html } from "../dom.js";
import { MoveButtons } from "./buttons.js";
import { MARKS, capitalised, durationText, moveName, swatch } from "./words.js";

const SIDES = ["white", "black"];

export function totalsInBrief(totals) {
  const counts = Object.entries(MARKS).map(([mark, { plural }]) => {
    const key = plural.toLowerCase(), count = totals[key];
    return count > 0 && [", ", html("span", { class: mark }, `${count} ${count === 1 ? mark : key}`)];
  });
  return totals.accuracy === null ? "no move judged" : [html("b", {}, `${totals.accuracy}%`), " accuracy", counts];
}

/** `goToNext` is given some of the game's nodes, and goes to the next of them. */
export function showSummary(element, game, goToNext) {
  element.hidden = !SIDES.every((side) => game[side].totals);
  if (element.hidden) return;
  const row = (kind, name, figure) => {
    const figures = SIDES.map((side) => figure(game[side].totals, side));
    if (figures.every((each) => each === null)) return null;
    return html("tr", { class: kind }, html("td", {}, name), figures.map((each) => html("td", {}, each ?? "–")));
  };
  const markRows = Object.entries(MARKS).map(([mark, { glyph, plural }]) => {
    return row(mark, `${plural} ${glyph}`, (totals, side) => {
      const nodes = game.marked.filter((node) => node.move.mark === mark && node.parent.turn === side);
      const title = `Go to ${capitalised(side)}'s next ${mark}`, count = totals[plural.toLowerCase()];
      return nodes.length ? html("button", { title, click: () => goToNext(nodes) }, count) : count;
    });
  });
  const table = html(
    "table",
    {},
    html("tr", {}, html("td", {}, html("h2", {}, "This game")), SIDES.map((side) => html("th", {}, swatch(`${side}-side`), game[side].name))),
    row("accuracy", "Accuracy", ({ accuracy }) => (accuracy === null ? null : `${accuracy}%`)),
    row(undefined, "Average centipawn loss", (totals) => totals.average_loss),
    markRows,
    row(undefined, "Only moves found", ({ only_moves_found: found, only_moves_missed: missed }) => {
      return found + missed ? `${found} of ${found + missed}` : null;
    }),
    row(undefined, "Time used", ({ seconds }) => (seconds === null ? null : durationText(seconds))),
  );
  fill(element, table);
}

function momentText({ parent, move, score }) {
  const said = [
    move.turning && `Turning point: ${parent.score} → ${score}`,
    move.only === "found" && "Found the only good move",
    move.only === "missed" && "Missed the only good move",
  ];
  return said.filter(Boolean).join(". ");
}

/** Returns the buttons, to be told of the current move. */
export function showMoments(element, game, go) {
  const buttons = new MoveButtons(go);
  const rows = game.nodes.filter(({ move }) => move?.turning || move?.only).map((node) => {
    const kind = node.move.mark ?? (node.move.only === "found" ? "good" : undefined);
    return buttons.add(node, html("b", { class: kind }, moveName(node)), html("span", {}, momentText(node)));
  });
  element.hidden = !game.white.totals && !rows.length;
  const none = html("p", { class: "quiet" }, "No move turned this game, and none was the only good one.");
  fill(element, html("h2", {}, "Key moments"), rows.length ? html("div", {}, rows) : none);
  return buttons;
}
