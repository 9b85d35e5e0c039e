// The graphs that a game has, in the form that graph.js draws. `legend` is given the current node.
import { MARKS, capitalised, chancesText, durationText, moveName } from "./words.js";

const PERCENT_LEVELS = [0, 50, 100].map((height) => ({ height, text: `${height}%` }));
const OUTCOMES = [["white-side", "White wins"], ["draw", "Draw"], ["black-side", "Black wins"]];

function frame(game) {
  const afterWhitesMoves = game.nodes.filter((node) => node.parent?.turn === "white");
  const laterPhases = Object.entries(game.phases).filter(([, index]) => index > 0);
  return {
    count: game.nodes.length,
    ticks: afterWhitesMoves.map((node) => ({ index: node.ply, text: node.parent.number })),
    dividers: laterPhases.map(([phase, index]) => ({ index, text: capitalised(phase) })),
  };
}

const heightsOf = (game, height) => game.nodes.map((node) => (node.wdl ? height(node) : undefined));

/** Black's area is the whole plot, with White's in front of it. */
const blackArea = (game) => ({ kind: "black-side", heights: heightsOf(game, () => 100) });

function advantageChart(game) {
  const markLegend = Object.entries(MARKS).map(([kind, { name }]) => [kind, name]);
  return {
    ...frame(game),
    tab: "White's chances",
    label: "White's winning chances over the game",
    legend: () => game.marked.length ? markLegend : [["white-side", "White"], ["black-side", "Black"]],
    levels: PERCENT_LEVELS,
    areas: [blackArea(game), { kind: "white-side", heights: heightsOf(game, (node) => node.win) }],
    dots: game.marked.map((node) => ({ kind: node.move.mark, index: node.ply, height: node.win ?? 50 })),
    describe(index) {
      const node = game.nodes[index];
      return moveName(node) + (node.score ? ` · ${node.score} · ${chancesText(node)}` : "");
    },
  };
}

function outcomeChart(game) {
  return {
    ...frame(game),
    tab: "Win, draw, loss",
    label: "The chances of a win, a draw and a loss, if engines played it out",
    legend: ({ wdl }) => OUTCOMES.map(([kind, name], index) => [kind, wdl ? `${name} ${wdl[index]}%` : name]),
    levels: PERCENT_LEVELS,
    areas: [
      blackArea(game),
      { kind: "draw", heights: heightsOf(game, ({ wdl }) => wdl[0] + wdl[1]) },
      { kind: "white-side", heights: heightsOf(game, ({ wdl }) => wdl[0]) },
    ],
    describe(index) {
      const node = game.nodes[index];
      return moveName(node) + (node.wdl ? ` · ${node.wdl.join("% / ")}%` : "");
    },
  };
}

function timeChart(game) {
  const timed = game.nodes.filter((node) => node.move?.seconds > 0);
  if (!timed.length) return null;
  const longest = Math.ceil(Math.max(...timed.map((node) => node.move.seconds)));
  return {
    ...frame(game),
    tab: "Time",
    label: "The time used on each move",
    legend: () => [["white-side", "White, up"], ["black-side", "Black, down"]],
    levels: [0, 50, 100].map((height) => ({ height, text: height === 50 ? "0" : durationText(longest) })),
    bars: timed.map(({ parent, move, ply }) => ({
      kind: move.mark ?? `${parent.turn}-side`,
      index: ply,
      height: 50 + ((parent.turn === "white" ? 50 : -50) * move.seconds) / longest,
    })),
    describe(index) {
      const node = game.nodes[index];
      return moveName(node) + (node.move?.seconds === undefined ? "" : ` · ${durationText(node.move.seconds)}`);
    },
  };
}

export const chartsOf = (game) => [advantageChart(game), outcomeChart(game), timeChart(game)].filter(Boolean);
