"use strict";
// Text from games and engines is only ever set as text content, never as markup.
const SIZE = 45;
const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const byId = (id) => document.getElementById(id);
const sources = document.querySelectorAll("script[data-title]");
let game, gameIndex = -1, ply = 0, flipped = false;

function html(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text ?? "", className });
}

function svg(tag, attributes, text = "") {
  const node = document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function corner(square) {
  const file = square.charCodeAt(0) - 97, rank = square[1] - 1;
  return { x: SIZE * (flipped ? 7 - file : file), y: SIZE * (flipped ? rank : 7 - rank) };
}

function arrow(move, votes, won) {
  const from = corner(move), to = corner(move.slice(2));
  const length = Math.hypot(to.x - from.x, to.y - from.y), angle = Math.atan2(to.y - from.y, to.x - from.x);
  const half = 2 + 4 * votes / game.seats.length, neck = length - 16;
  const x = from.x + SIZE / 2, y = from.y + SIZE / 2;
  const outline = [[12, -half], [neck, -half], [neck, -half - 6], [length + 4, 0], [neck, half + 6], [neck, half], [12, half]];
  return [
    svg("polygon", {
      class: won ? "arrow winner" : "arrow", "data-move": move, points: outline.join(" "),
      transform: `translate(${x} ${y}) rotate(${angle * 180 / Math.PI})`,
    }),
    svg("text", { class: "votes", x: x + (neck + 5) * Math.cos(angle), y: y + (neck + 5) * Math.sin(angle) }, votes),
  ];
}

function drawBoard(step) {
  const nodes = [], last = game.steps[ply - 1]?.move ?? "";
  const rows = step.board.replace(/\d/g, (gap) => ".".repeat(gap)).split("/");
  for (let row = 0; row < 8; row++) {
    for (let file = 0; file < 8; file++) {
      const square = "abcdefgh"[file] + (8 - row), { x, y } = corner(square), piece = rows[row][file];
      const place = { x, y, width: SIZE, height: SIZE };
      nodes.push(svg("rect", { ...place, class: (row + file) % 2 ? "dark" : "light" }));
      if (last.includes(square)) nodes.push(svg("rect", { ...place, class: "last" }));
      if (x === 0) nodes.push(svg("text", { class: "coordinate", x: 1.5, y: y + 8 }, square[1]));
      if (y === 7 * SIZE) nodes.push(svg("text", { class: "coordinate", x: x + SIZE - 5.5, y: y + SIZE - 2 }, square[0]));
      if (piece === ".") continue;
      const name = `${piece < "a" ? "white" : "black"}-${PIECES[piece.toLowerCase()]}`;
      nodes.push(svg("use", { href: `#${name}`, x, y, "data-square": square }));
    }
  }
  const votes = new Map();
  for (const [, move] of step.vote?.ballots ?? []) votes.set(move, (votes.get(move) ?? 0) + 1);
  for (const [move, count] of votes) nodes.push(...arrow(move, count, move === step.vote.move));
  byId("board").replaceChildren(...nodes);
}

const graphX = (index) => 1000 * index / Math.max(game.steps.length - 1, 1);

function drawGraph() {
  const known = game.steps.flatMap((step, index) => step.wdl ? [[graphX(index), step.wdl]] : []);
  const points = known.length ? [[0, known[0][1]], ...known, [1000, known.at(-1)[1]]] : [];
  const area = (name, height) => svg("polygon", {
    class: name, points: ["0,1000", ...points.map(([x, wdl]) => [x, 1000 - height(wdl)]), "1000,1000"].join(" "),
  });
  const cursor = svg("line", { id: "cursor", y1: 0, y2: 1000 });
  byId("graph").replaceChildren(area("draw", (wdl) => wdl[0] + wdl[1]), area("white", (wdl) => wdl[0]), cursor);
}

function tableRow(tag, cells, className) {
  const row = html("tr", "", className);
  row.append(...cells.map((cell, column) => html(tag, cell, column > 1 ? "number" : "")));
  return row;
}

function showVote(step) {
  const vote = step.vote, seat = (number) => `${number} ${game.seats[number - 1]}`;
  byId("played").textContent = step.played ? `Played here: ${step.played}` : "The last position";
  byId("chances").textContent = step.wdl?.map((permille) => `${Math.round(permille / 10)}%`).join(" / ") ?? "";
  byId("rule").textContent = vote ? `${vote.rule}:` : "";
  byId("reason").textContent = vote ? vote.reason : "The council did not vote on this position.";
  byId("line").textContent = vote ? `${vote.score} ${vote.line}` : "";
  byId("comment").textContent = [step.comment ?? "", ...vote?.faults ?? []].join(" ").trim();
  byId("ballots").replaceChildren(...vote ? [
    tableRow("th", ["Seat", "Move", "Score", "Depth"]),
    ...vote.ballots.map(([number, move, ...rest]) => tableRow("td", [seat(number), ...rest], move === vote.move ? "winner" : "dissent")),
    ...vote.absent.map(([number, why]) => tableRow("td", [seat(number), why], "quiet")),
  ] : []);
}

function openGame(index) {
  gameIndex = byId("games").selectedIndex = index;
  game = JSON.parse(sources[index].textContent);
  byId("moves").replaceChildren(...game.steps.slice(0, -1).map((step, at) => {
    const button = html("button", at ? step.played.replace(/^\d+\.\.\. /, "") : step.played, step.played.includes("?") ? "marked" : "");
    button.onclick = () => go(at);
    return button;
  }));
  drawGraph();
}

function go(target) {
  ply = Math.min(Math.max(target, 0), game.steps.length - 1);
  drawBoard(game.steps[ply]);
  showVote(game.steps[ply]);
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, graphX(ply));
  const list = byId("moves"), current = list.children[ply];
  list.querySelector(".current")?.classList.remove("current");
  current?.classList.add("current");
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
}

function follow(address) {
  const [number, at] = address.slice(1).split(".").map((part) => parseInt(part, 10));
  const index = sources[number - 1] ? number - 1 : 0;
  if (index !== gameIndex) openGame(index);
  go(at || 0);
}

const actions = {
  first: () => go(0),
  back: () => go(ply - 1),
  next: () => go(ply + 1),
  last: () => go(Infinity),
  flip: () => { flipped = !flipped; go(ply); },
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last", f: "flip" };
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
};
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  go(Math.round((event.clientX - box.left) / box.width * (game.steps.length - 1)));
};
for (const link of document.querySelectorAll("#disputes a")) link.onclick = () => { follow(link.hash); scrollTo(0, 0); };
for (const source of sources) byId("games").add(new Option(source.dataset.title));
byId("games").onchange = () => follow(`#${byId("games").selectedIndex + 1}`);
window.onhashchange = () => follow(location.hash);
follow(location.hash);
