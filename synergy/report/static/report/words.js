// Moves, marks and times as players read them.
import { html } from "../dom.js";

export const MARKS = {
  inaccuracy: { glyph: "?!", name: "Inaccuracy", plural: "Inaccuracies" },
  mistake: { glyph: "?", name: "Mistake", plural: "Mistakes" },
  blunder: { glyph: "??", name: "Blunder", plural: "Blunders" },
};

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export const markedSan = (move) => move.san + (MARKS[move.mark]?.glyph ?? "");

export const moveNumber = ({ parent }) => `${parent.number}${parent.turn === "white" ? "." : "…"}`;

export const moveName = (node) => (node.move ? `${moveNumber(node)} ${markedSan(node.move)}` : "Start");

/** Lichess's scale stops short of 100%, which would read oddly beside a mate. */
export function chancesText({ score, win, over }) {
  if (over) return "The game is over";
  if (/#|TB/.test(score)) return `${win > 50 ? "White" : "Black"} wins by force`;
  return `White's chances ${Math.round(win)}%`;
}

export function clockText(seconds) {
  const whole = Math.floor(seconds), twoDigits = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}:${twoDigits(whole)}`;
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes)}:${twoDigits(whole)}`;
}

export const durationText = (seconds) => (seconds < 60 ? `${Number(seconds.toFixed(1))} s` : clockText(seconds));

/** A mark from the user's file, which never looks like one of the review's. */
export function ownMark({ glyphs }) {
  return glyphs ? html("span", { class: "own own-mark", title: "Your own mark" }, glyphs.trim()) : null;
}

export const swatch = (kind) => html("i", { class: `swatch ${kind}` });

export const legendEntry = (kind, text) => html("span", {}, swatch(kind), text);
