// Where the pieces stand: a map from squares ("e4") to FEN's letters. Moves are in UCI notation, and known to be legal.

export const FILES = "abcdefgh";

export const colourOf = (piece) => (piece === piece.toUpperCase() ? "white" : "black");

export function placementOf(fen) {
  const placement = new Map();
  const rows = fen.split(" ")[0].replace(/\d/g, (gap) => ".".repeat(gap)).split("/");
  rows.forEach((row, index) => {
    [...row].forEach((piece, file) => {
      if (piece !== ".") placement.set(FILES[file] + (8 - index), piece);
    });
  });
  return placement;
}

export function placementAfter(before, move) {
  const from = move.slice(0, 2), to = move.slice(2, 4), promotion = move[4];
  const piece = before.get(from), target = before.get(to);
  if (!piece) return before; // The null move.

  const after = new Map(before);
  after.delete(from);
  const kind = piece.toLowerCase(), rank = from[1];
  const sideways = FILES.indexOf(to[0]) - FILES.indexOf(from[0]);
  // In Chess960 the king castles by moving onto its own rook.
  const ontoOwnRook = target && colourOf(target) === colourOf(piece);
  if (kind === "k" && (ontoOwnRook || Math.abs(sideways) === 2)) {
    const [corner, kingFile, rookFile] = sideways > 0 ? "hgf" : "acd";
    const rookSquare = ontoOwnRook ? to : corner + rank;
    after.delete(rookSquare);
    return after.set(kingFile + rank, piece).set(rookFile + rank, before.get(rookSquare));
  }
  if (kind === "p" && sideways && !target) after.delete(to[0] + rank); // En passant.
  if (!promotion) return after.set(to, piece);
  return after.set(to, colourOf(piece) === "white" ? promotion.toUpperCase() : promotion);
}
