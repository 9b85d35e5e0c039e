// The place in the address: #3.24 is game 3 after 24 half-moves, and #3.24.better.2 is two moves into its better line.
// A last part `flipped` says that the reader has turned the board.

const QUIET_MILLISECONDS = 120;
let pendingWrite = null;

export function readAddress(hash) {
  const parts = hash.slice(1).split(".");
  const flipped = parts.at(-1) === "flipped";
  const [game, ply, line, depth] = flipped ? parts.slice(0, -1) : parts;
  const count = (text) => Math.max(parseInt(text, 10) || 0, 0);
  return { game: Math.max(count(game) - 1, 0), ply: count(ply), line, depth: count(depth), flipped };
}

/** Another game is a new entry in the history, so that Back returns. A step is not. */
export function writeAddress(game, node, flipped) {
  const inLine = node.line ? [node.line.key, node.line.nodes.indexOf(node) + 1] : [];
  const hash = `#${[game + 1, node.anchor.ply, ...inLine, ...(flipped ? ["flipped"] : [])].join(".")}`;
  const write = () => location.hash === hash || history.replaceState(null, "", hash);
  if (readAddress(location.hash).game !== game) history.pushState(null, "", hash);
  // Browsers refuse a flood of changes, as from a key that is held down. Of those, the last is written.
  else if (pendingWrite === null) write();
  const hashNow = location.hash;
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(() => {
    pendingWrite = null;
    if (location.hash === hashNow) write(); // Unless the reader has gone elsewhere meanwhile.
  }, QUIET_MILLISECONDS);
}
