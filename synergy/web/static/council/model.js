// The council on the page, and how it differs from its file. Every value is text, and "" is a key that is left out.
import { call } from "../ui.js";

const listeners = [];
let savedAs = "";

/** A seat is one of the server's draft, and also has `about` (its program) and, once checked, `findings`. */
export const council = { seats: [], options: {}, file: null, findings: null };

export const sameKey = (a, b) => [a, b].map((name) => name.toLowerCase().replace(/[\s_-]/g, "")).reduce((x, y) => x === y);
export const nameOf = (seat) => seat.keys.name || seat.about.name;
export const arbiter = () => council.seats.findLast((seat) => seat.in_use);
export const isDirty = () => JSON.stringify(draft()) !== savedAs;
export const onChange = (listener) => listeners.push(listener);

/** From Synergy's own folder on, so that the end of the path stays in sight. */
export function shortPath(path) {
  const folder = council.file.engines_folder;
  return path.startsWith(folder) && "/\\".includes(path[folder.length]) ? `engines${path.slice(folder.length)}` : path;
}

export function strategy() {
  return council.file.strategies.find(({ name }) => sameKey(name, council.options.Strategy || "synergy"))?.name;
}

export function draft(seats = council.seats) {
  return {
    opened: council.file.draft.opened,
    seats: seats.map(({ about, findings, ...seat }) => seat),
    options: council.options,
  };
}

export function changed() {
  for (const listener of listeners) listener();
}

/** `keep` is for a file that has just been saved from these very seats. */
export function take(file, keep = false) {
  const before = keep ? council.seats : [];
  council.seats = file.draft.seats.map((seat, at) => ({ ...seat, about: file.seats[at], findings: before[at]?.findings }));
  Object.assign(council, { file, options: { ...file.draft.options }, findings: keep ? council.findings : null });
  savedAs = JSON.stringify(draft());
  changed();
}

export async function open(name, anew = false) {
  take(await call("/council/open", { name, anew }));
}

/** The findings about the whole council name seats by number, so they go. */
export function setSeats(seats) {
  Object.assign(council, { seats, findings: null });
  changed();
}

export function seatFor({ path, name }) {
  return { origin: null, program: path, in_use: true, keys: { name }, when: {}, options: {}, about: { name, command: path } };
}

/** Starts the seat's engine, to hear its name and its options. */
export function describe({ origin, program, keys, options }) {
  return call("/council/describe", { ...draft([{ origin, program, keys: { name: keys.name }, options }]), options: {} });
}
