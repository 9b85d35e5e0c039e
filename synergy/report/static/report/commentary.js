// What is said beside a node of the main line: of the move just played, and of the position that it left.
import { fill, html } from "../dom.js";
import { MoveButtons } from "./buttons.js";
import { firstMove } from "./game.js";
import { endingText } from "./moves.js";
import { totalsInBrief } from "./summary.js";
import { MARKS, capitalised, chancesText, durationText, legendEntry, moveName, moveNumber, ownMark } from "./words.js";

// As in shown.py.
const JUDGE_RULE = "judge";

const paragraph = (kind, ...content) => html("p", { class: kind }, content);

const mates = (node, colour) => (colour === "white" ? /^#\d/ : /^#-/).test(node.score ?? "");

export function lossText(node) {
  const { parent, move } = node;
  const points = Math.round(move.loss), sentences = [];
  if (mates(node, node.turn) && !mates(parent, node.turn)) sentences.push("It allows a forced mate.");
  else if (mates(parent, parent.turn) && !mates(node, parent.turn)) sentences.push("It lets a forced mate slip.");
  if (points) sentences.push(`${capitalised(parent.turn)}'s winning chances drop by ${points} point${points > 1 ? "s" : ""}.`);
  return sentences.join(" ");
}

function verdict(node, game) {
  const { parent, move } = node, best = parent.best && firstMove(parent.best);
  const said = [];
  if (move.mark) said.push(html("b", { class: move.mark }, `${MARKS[move.mark].name}.`), lossText(node));
  else if (move.only === "found") said.push(html("b", { class: "good" }, "The only good move."));
  else if (best?.uci === move.uci) said.push(html("b", { class: "good" }, "The best move."));
  else if (move.loss !== undefined) said.push(move.loss < 1 ? "About as good as the best move." : `Playable. ${lossText(node)}`);
  else if (game.white.synergy || game.black.synergy) said.push(`Played by ${game[parent.turn].name}.`);
  if (move.only === "missed") said.push(best ? `${best.san} was the only good move.` : "There was only one good move.");
  if (move.turning) said.push(html("b", {}, "A turning point."));
  if (move.seconds !== undefined) said.push(html("span", { class: "quiet took" }, `Took ${durationText(move.seconds)}.`));
  return paragraph("verdict", said.map((part) => [part, " "]));
}

/** It names the vote's move, so that it is not taken for praise of another one. */
function voteText(voted, anchor) {
  const { rule, reason, proposals } = voted.vote, chosen = firstMove(proposals[0].line);
  const played = voted.next?.move, best = voted.best && firstMove(voted.best);
  const sentence = rule === JUDGE_RULE
    ? ["the judge prefers ", html("b", {}, chosen.san), "."]
    : ["the vote chose ", html("b", {}, chosen.san), ` (${rule}: ${reason}).`];
  const said = [voted === anchor ? capitalised(sentence[0]) : `For the last move, ${sentence[0]}`, ...sentence.slice(1)];
  if (best && best.uci !== chosen.uci) said.push(` The judge prefers ${best.san}.`);
  const fault = played?.mark && `${played.mark === "inaccuracy" ? "an" : "a"} ${played.mark}`;
  if (played && played.uci !== chosen.uci) said.push(` The game went on with ${played.san} instead`, fault ? `, ${fault}.` : ".");
  else if (fault) said.push(` ${played.san} was played, and is ${fault}.`);
  return paragraph("reason", said);
}

export class Commentary {
  #game;
  #go;
  #runs = [];
  #leave;

  constructor({ played, position }, game, anchor, go) {
    this.#game = game;
    this.#go = go;
    this.#leave = html("button", { class: "leave", title: "Esc", click: () => go(anchor) }, "Back to the game");
    const lines = game.linesAt(anchor);
    played.className = anchor.move?.mark ?? "";
    fill(played, anchor.move ? this.#played(anchor, lines) : this.#opening());
    fill(position, this.#position(anchor, lines));
  }

  select(node) {
    this.#leave.hidden = !node.line;
    for (const run of this.#runs) run.select(node);
  }

  #line(line, caption) {
    const run = new MoveButtons(this.#go);
    this.#runs.push(run);
    const comment = (text) => (text ? [html("span", { class: "own comment" }, text), " "] : null);
    const moves = line.nodes.map((node, index) => {
      const numbered = index === 0 || node.parent.turn === "white" || node.parent.move.comment;
      const button = run.add(node, numbered ? `${moveNumber(node)} ` : "", node.move.san, ownMark(node.move));
      return [button, comment(node.move.comment)];
    });
    const attributes = { class: line.nested ? "line nested" : "line", "data-line": line.key };
    return html("p", attributes, caption, comment(line.comment), moves);
  }

  #opening() {
    const { white, black, comment } = this.#game;
    return [
      html("div", { class: "heading" }, html("h2", {}, `${white.name} – ${black.name}`), this.#leave),
      paragraph(undefined, endingText(this.#game)),
      [white, black].map(({ name, totals }) => totals && paragraph(undefined, `${name}: `, totalsInBrief(totals))),
      comment && paragraph("own comment", comment),
      paragraph("quiet", "Step with the arrows, or click any move or the graph."),
    ];
  }

  #played(node, { better, own }) {
    const { parent, move } = node;
    const change = parent.score && node.score && parent.score !== node.score ? `${parent.score} → ${node.score}` : node.score;
    const caption = (kind, text) => html("span", { class: `caption ${kind}` }, text);
    return [
      html(
        "div",
        { class: "heading" },
        html("h2", {}, html("span", { class: move.mark }, moveName(node))),
        this.#leave,
        html("span", { class: "score" }, change),
      ),
      verdict(node, this.#game),
      better && this.#line(better, move.mark ? caption("good", "Better was") : caption("quiet", "Best was")),
      move.glyphs && paragraph(undefined, caption("own", "Your mark"), ownMark(move)),
      move.comment && paragraph(undefined, caption("own", "Your comment"), " ", html("span", { class: "comment" }, move.comment)),
      own.map((line) => this.#line(line, !line.nested && caption("own", "Your variation"))),
    ];
  }

  #position(node, { best, better, proposals }) {
    const voted = this.#game.votedAt(node);
    const title = node.over ? endingText(this.#game) || node.score : `${capitalised(node.turn)} to move`;
    const chances = node.score && !node.over && `${node.score} · ${chancesText(node)}`;
    const topMove = (best ?? proposals[0])?.nodes[0].move.uci;
    const disputed = node.vote && proposals.some((line) => line.nodes[0].move.uci !== topMove);
    const arrows = [
      better && node.move.mark && legendEntry("good", "better was"),
      (best || node.vote) && legendEntry("chosen", best ? "best now" : "the vote's move"),
      disputed && legendEntry("proposed", "other proposals"),
      node.vote && html("span", {}, "figures count seats"),
    ];
    return [
      html(
        "div",
        { class: "heading" },
        html("b", {}, title),
        chances && html("span", { id: "chances", class: "quiet" }, chances),
      ),
      best && this.#line(best, html("span", { class: "caption quiet" }, ["mistake", "blunder"].includes(node.move?.mark) ? "Refutation" : "Best line")),
      html("p", { id: "arrows", class: "legend" }, arrows),
      voted && this.#vote(voted, node, proposals),
    ];
  }

  #vote(voted, anchor, lines) {
    const { proposals, absent = [], faults = [] } = voted.vote;
    const seat = (number) => `${number} ${this.#game.seats[number - 1]}`;
    const bestMove = firstMove(voted.best ?? proposals[0].line).uci;
    const rows = proposals.map(({ line, ballots }, index) => {
      const kind = firstMove(line).uci === bestMove ? "chosen" : "proposed";
      const seats = ballots.map(([number, score, depth]) => {
        return html("span", { title: depth ? `Depth ${depth}` : undefined }, `${seat(number)} `, html("b", { class: "score" }, score));
      });
      const count = html("span", { class: `count ${kind}`, title: "Seats that propose it" }, `${ballots.length}×`);
      return html("div", { class: "proposal" }, count, this.#line(lines[index]), paragraph("ballots", seats));
    });
    const source = this.#game.judge ? `that of the judge, ${this.#game.judge}` : "the council's";
    return html(
      "div",
      { class: "vote" },
      voteText(voted, anchor),
      rows,
      absent.map(([number, why]) => paragraph("quiet small", `${seat(number)} gave no ballot: ${why}`)),
      faults.map((fault) => paragraph("blunder small", fault)),
      paragraph("quiet small", `Each seat has its own score. The graph shows ${source}.`),
    );
  }
}
