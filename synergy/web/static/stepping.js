// The buttons and keys that step through moves.
import { byId } from "./ui.js";

const STEP_KEYS = { home: "first", arrowleft: "back", arrowright: "next", end: "last" };

/** Whether a key or a paste belongs to a field, or to a dialog. */
export const isTyping = ({ target }) => Boolean(target.closest?.('input:not([type="checkbox"]), textarea, select, dialog'));

/**
 * targets: for each button's id, where it leads from here; nowhere is undefined.  keys: further keys, in lower case.
 * It returns a function that greys the buttons that lead nowhere.
 */
export function bindStepping(targets, go, keys) {
  const step = (id) => targets[id]() && go(targets[id]());
  for (const id of Object.keys(targets)) byId(id).addEventListener("click", () => step(id));
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase(), isShortcut = event.ctrlKey || event.metaKey;
    const action = isShortcut ? keys[`ctrl+${key}`] : STEP_KEYS[key] ? () => step(STEP_KEYS[key]) : keys[key];
    if (!action || event.altKey || event.defaultPrevented || isTyping(event) || byId("report").hidden) return;
    event.preventDefault();
    action();
  });
  return () => Object.entries(targets).forEach(([id, target]) => byId(id).setAttribute("aria-disabled", !target()));
}
