// The page's side of the analysis: one question under way at a time, and only answers to the latest.
import { call, listenWhileSeen } from "../ui.js";

const SECONDS_UNSEEN = 30;
const page = crypto.randomUUID();

export class Asker {
  #question = null;
  #number = 0;
  #isListening = false;
  #isSending = false;

  /** `onAnswer` gets the analysis whenever it changes. */
  constructor(onAnswer) {
    const handlers = {
      listening: () => {
        this.#isListening = true;
        if (this.#question) this.ask({ ...this.#question, longer: false, restart: false });
      },
      analysis: (analysis) => [this.#number, undefined].includes(analysis.number) && onAnswer(analysis),
    };
    listenWhileSeen(() => `/analyse/events?page=${page}`, handlers, SECONDS_UNSEEN);
  }

  async ask(question) {
    this.#question = question;
    this.#number += 1;
    if (this.#isSending || !this.#isListening) return;
    this.#isSending = true;
    try {
      let number;
      do await call("/analyse/ask", { ...this.#question, page, number: (number = this.#number) });
      while (number !== this.#number);
    } finally {
      this.#isSending = false;
    }
  }
}
