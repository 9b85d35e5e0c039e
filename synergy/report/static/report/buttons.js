// A run of move buttons is one stop for the Tab key: the current move, or else the first.
import { html } from "../dom.js";

export class MoveButtons {
  #buttons = new Map();
  #go;
  #stop = null;

  constructor(go) {
    this.#go = go;
  }

  add(node, ...content) {
    const button = html("button", { tabindex: this.#stop ? -1 : 0, click: () => this.#go(node) }, content);
    this.#stop ??= button;
    this.#buttons.set(node, button);
    return button;
  }

  /** Returns the node's button, if it has one here. */
  select(node) {
    const button = this.#buttons.get(node), stop = button ?? this.#buttons.values().next().value;
    if (!stop) return undefined;
    const hadFocus = document.activeElement === this.#stop;
    this.#stop.removeAttribute("aria-current");
    this.#stop.tabIndex = -1;
    this.#stop = stop;
    stop.tabIndex = 0;
    button?.setAttribute("aria-current", "true");
    if (hadFocus) stop.focus({ preventScroll: true });
    return button;
  }
}
