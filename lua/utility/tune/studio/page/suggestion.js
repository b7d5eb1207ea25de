// Remedies and the cells of a map are suggestions: a click on one leads to the very situation that
// the server scored. So each remembers what it was worked out for, and lapses with that.
import { toast } from "./dom.js";
import { situationOf } from "./situation_data.js";
import { askOfBrain, given, isBare, state } from "./store.js";
import { touched } from "./viewpoint.js";

const brainNow = () => JSON.stringify([state.shape, state.brain, state.view?.status.revision]);
const situationNow = () => JSON.stringify(given());

export class Suggestion {
  #brain = brainNow();
  #revision = state.view?.status.revision;
  /** The situation that the page had, or that this one last led to. */
  #seen = situationNow();
  moment = state.moment;

  /** @param {Given} situation What its changes start from. */
  constructor(situation = given()) {
    this.situation = structuredClone(situation);
  }

  /** Whether nothing at all has changed. */
  get isFresh() {
    return this.#brain === brainNow() && this.#seen === situationNow();
  }

  /** It outlasts a change of moment, or nothing could be clicked while the page mirrors a game. */
  get holds() {
    return state.moment ? this.#brain === brainNow() && !isBare() : this.isFresh;
  }

  /** Dims what shows it, unless that is up to date. @param {HTMLElement} node @param {boolean} [isOver] */
  mark(node, isOver = !this.holds) {
    node.classList.toggle("lapsed", isOver);
    node.classList.toggle("stale", !this.isFresh);
  }

  /** Asks a route that answers in parts. There is no answer if the suggestion lapses meanwhile.
   * @template {"map" | "why_not"} Route @param {Route} route @param {object} body
   * @param {() => boolean} isWanted */
  async ask(route, body, isWanted) {
    while (this.holds && isWanted()) {
      const answer = await askOfBrain(route, { ...body, situation: this.situation });
      if (!("pending" in answer)) return answer;
    }
  }

  /** Goes to its situation with these changes. @param {InputChange[]} changes
   * @returns {Promise<boolean>} Whether it did. */
  async follow(changes) {
    if (!this.holds) return false;
    const asked = { situation: this.situation, revision: this.#revision, changes };
    const answer = await askOfBrain("follow_suggestion", asked).catch(toast);
    if (!answer?.situation || !this.holds) return false;
    if (state.moment)
      Object.assign(state, { departed: this.moment, moment: undefined, picked: undefined });
    state.situation = situationOf(answer.situation);
    this.#seen = situationNow();
    touched();
    return true;
  }
}
