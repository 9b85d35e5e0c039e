// A game of game_json.py as a tree of nodes. A node is a position, with the move that led to it.
// Every node has an `anchor`: the node of the main line beside which it is shown. Other nodes also have a `line`.
import { placementAfter, placementOf } from "../placement.js";

export const opposite = (colour) => (colour === "white" ? "black" : "white");

export function childOf(parent, move) {
  return {
    parent,
    move,
    placement: placementAfter(parent.placement, move.uci),
    turn: opposite(parent.turn),
    number: parent.number + (parent.turn === "black" ? 1 : 0),
  };
}

/** `key` names the line in the address, among those of its anchor. */
function branch(anchor, key, start, { uci, san }, notes = []) {
  const line = { key, nodes: [] }, sans = san.split(" ");
  uci.split(" ").forEach((move, index) => {
    const previous = line.nodes.at(-1);
    const node = childOf(previous ?? start, { uci: move, san: sans[index], ...notes[index] });
    line.nodes.push(Object.assign(node, { anchor, line }));
    if (previous) previous.next = node;
  });
  return line;
}

export function startOf(fen) {
  const [, turn, , , , number] = fen.split(" ");
  return { placement: placementOf(fen), turn: turn === "w" ? "white" : "black", number: Number(number) };
}

export const firstMove = (line) => ({ uci: line.uci.split(" ")[0], san: line.san.split(" ")[0] });

export class Game {
  #lines = new Map();

  constructor(data) {
    Object.assign(this, data);
    this.nodes = [startOf(data.fen)];
    for (const move of data.moves) this.nodes.push(childOf(this.nodes.at(-1), move));
    this.nodes.forEach((node, ply) => {
      Object.assign(node, data.positions[ply], { ply, anchor: node, next: this.nodes[ply + 1], variations: [] });
    });
    for (const variation of data.variations) {
      const outer = data.variations[variation.parent];
      variation.anchor = outer?.anchor ?? this.nodes[variation.replaces + 1];
      variation.anchor.variations.push(variation);
    }
    this.marked = this.nodes.filter((node) => node.move?.mark);
  }

  /** The node whose vote is shown beside this one. On the opponent's turn, it is the vote for Synergy's last move. */
  votedAt(anchor) {
    if (anchor.vote) return anchor;
    return anchor.parent?.vote && this[anchor.parent.turn].synergy ? anchor.parent : null;
  }

  /** The lines shown beside a node of the main line. They are played out only once it is visited. */
  linesAt(anchor) {
    if (!this.#lines.has(anchor)) this.#lines.set(anchor, this.#playOut(anchor));
    return this.#lines.get(anchor);
  }

  #playOut(anchor) {
    const { parent, move } = anchor, voted = this.votedAt(anchor);
    const missed = parent?.best && firstMove(parent.best).uci !== move.uci;
    const better = missed ? branch(anchor, "better", parent, parent.best) : null;
    const best = anchor.best ? branch(anchor, "best", anchor, anchor.best) : null;
    const proposals = (voted?.vote.proposals ?? []).map(({ line }, index) => branch(anchor, `vote${index + 1}`, voted, line));
    const own = new Map();
    for (const variation of anchor.variations) {
      const outer = own.get(this.variations[variation.parent]);
      const start = outer ? outer.nodes[variation.replaces].parent : parent;
      const line = branch(anchor, `own${own.size + 1}`, start, variation.line, variation.notes);
      own.set(variation, Object.assign(line, { nested: Boolean(outer), comment: variation.comment }));
    }
    const all = [better, best, ...proposals, ...own.values()].filter(Boolean);
    return { better, best, proposals, own: [...own.values()], all };
  }
}
