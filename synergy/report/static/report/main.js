// The report's state, which is a game and a node in it, and all that changes it.
import { fill, html } from "../dom.js";
import { Graph } from "../graph.js";
import { readAddress, writeAddress } from "./address.js";
import { chartsOf } from "./charts.js";
import { Commentary } from "./commentary.js";
import { Game, opposite } from "./game.js";
import { MoveList } from "./moves.js";
import { Stage } from "./stage.js";
import { showMoments, showSummary } from "./summary.js";
import { legendEntry } from "./words.js";

const byId = (id) => document.getElementById(id);
const sources = document.querySelectorAll("script[data-title]");
const stage = new Stage({
  board: byId("board"),
  gauge: byId("gauge"),
  topPlayer: byId("top-player"),
  bottomPlayer: byId("bottom-player"),
});
const graph = new Graph(byId("graph"), { onPick: (ply) => go(game.nodes[ply]) });
let gameIndex, game, current, moveList, moments, commentary, chart;
let flipped = false;

function bottomColour() {
  const isReader = (player) => player.synergy || player.name === byId("players")?.dataset.reader;
  const usual = isReader(game.black) && !isReader(game.white) ? "black" : "white";
  return flipped ? opposite(usual) : usual;
}

const nextOf = (nodes) => nodes.find((node) => node.ply > current.anchor.ply);

/** Where each button leads from here. Nowhere is undefined. */
const targets = {
  first: () => (current.parent ? game.nodes[0] : undefined),
  back: () => current.parent,
  next: () => current.next,
  last: () => current.next && (current.line ?? game).nodes.at(-1),
  "previous-mistake": () => game.marked.findLast((node) => node.ply < current.anchor.ply),
  "next-mistake": () => nextOf(game.marked),
};

function go(node) {
  if (!node) return;
  if (node.anchor !== current?.anchor) {
    commentary = new Commentary({ played: byId("played"), position: byId("position") }, game, node.anchor, go);
    byId("commentary").scrollTop = 0;
  }
  current = node;
  stage.show(game, node, bottomColour());
  pointInChart(node.anchor);
  moveList.select(node.anchor);
  moments.select(node.anchor);
  commentary.select(node);
  // Not `disabled`, which would take the keyboard's focus away.
  for (const [id, target] of Object.entries(targets)) byId(id).setAttribute("aria-disabled", !target());
  writeAddress(gameIndex, node, flipped);
}

function pointInChart(anchor) {
  graph.point(anchor.ply);
  fill(byId("graph-legend"), chart.legend(anchor).map(([kind, text]) => legendEntry(kind, text)));
}

function showCharts() {
  const charts = chartsOf(game);
  const tabs = charts.map((each) => html("button", { title: each.label, click: () => choose(each, current) }, each.tab));
  function choose(chosen, node) {
    chart = chosen;
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", charts[index] === chart));
    graph.show(chart);
    pointInChart(node.anchor);
  }
  fill(byId("charts"), tabs);
  choose(charts.find(({ tab }) => tab === chart?.tab) ?? charts[0], game.nodes[0]);
}

/** The notices come last in the file, and so lie out of sight. */
function announceNotices() {
  const notices = document.querySelectorAll("#panels .notice"), button = byId("notices");
  button.hidden = !notices.length;
  button.textContent = notices.length === 1 ? "1 notice" : `${notices.length} notices`;
  button.addEventListener("click", () => notices[0].scrollIntoView());
}

function openGame(index) {
  gameIndex = byId("games").selectedIndex = index;
  game = new Game(JSON.parse(sources[index].textContent));
  moveList = new MoveList(byId("moves"), game, go);
  moments = showMoments(byId("moments"), game, go);
  showSummary(byId("summary"), game, (nodes) => go(nextOf(nodes) ?? nodes[0]));
  showCharts();
  byId("previous-mistake").hidden = byId("next-mistake").hidden = !game.white.totals && !game.marked.length;
  byId("previous-game").setAttribute("aria-disabled", index === 0);
  byId("next-game").setAttribute("aria-disabled", index === sources.length - 1);
}

function chooseGame(index) {
  if (!sources[index]) return;
  openGame(index);
  flipped = false;
  go(game.nodes[0]);
}

function followAddress() {
  const place = readAddress(location.hash), index = Math.min(place.game, sources.length - 1);
  if (index !== place.game) history.replaceState(null, "", `#${index + 1}`);
  if (index !== gameIndex) openGame(index);
  flipped = place.flipped;
  const anchor = game.nodes[place.ply] ?? game.nodes.at(-1);
  const line = game.linesAt(anchor).all.find(({ key }) => key === place.line);
  go(line?.nodes[place.depth - 1] ?? anchor);
}

/** Into the first of these lines, or from one of them into the next. */
function enterLine(...lines) {
  go(lines[(lines.indexOf(current.line) + 1) % lines.length]?.nodes[0]);
}

const actions = {
  ...Object.fromEntries(Object.entries(targets).map(([id, target]) => [id, () => go(target())])),
  "previous-game": () => chooseGame(gameIndex - 1),
  "next-game": () => chooseGame(gameIndex + 1),
  flip() {
    flipped = !flipped;
    go(current);
  },
};

const keys = {
  home: actions.first,
  arrowleft: actions.back,
  arrowright: actions.next,
  end: actions.last,
  p: actions["previous-mistake"],
  n: actions["next-mistake"],
  "[": actions["previous-game"],
  "]": actions["next-game"],
  f: actions.flip,
  b: () => enterLine(game.linesAt(current.anchor).better ?? game.linesAt(current.anchor).best),
  v: () => enterLine(...game.linesAt(current.anchor).own),
  escape: () => go(current.anchor),
};

// The keys mean the same wherever the focus is, so no control can hold on to them.
function onKey(event) {
  const action = keys[event.key.toLowerCase()];
  // Many keyboards need AltGr or Option for a bracket.
  const isShortcut = event.metaKey || ((event.altKey || event.ctrlKey) && !"[]".includes(event.key));
  if (!action || isShortcut) return;
  event.preventDefault();
  // Or else its up and down arrows would change the game when the reader means to scroll.
  if (event.target === byId("games")) event.target.blur();
  action();
}

announceNotices();
if (sources.length) {
  fill(byId("games"), [...sources].map((source, index) => new Option(`${index + 1}. ${source.dataset.title}`)));
  byId("previous-game").hidden = byId("next-game").hidden = sources.length === 1;
  byId("games").addEventListener("change", (event) => chooseGame(event.target.selectedIndex));
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  // A link from far down the page leads to a vote, which is shown at the top.
  for (const link of document.querySelectorAll("#disputes a")) link.addEventListener("click", () => scrollTo(0, 0));
  document.addEventListener("keydown", onKey);
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
