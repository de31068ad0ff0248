// Keeps a page in step with a game. Events say that something happened and are acted out in order; then the view,
// fetched once for each batch of events, says exactly where things stand.

import { backoff, gamePath, sleep } from "../client/api.js";
import { readEvents } from "../client/follow.js";
import { sceneAfter } from "../table/scene.js";
import { framesOf } from "./frames.js";

const FETCH_GAP_MS = 250;
const LONGEST_BATCH_MS = 8000;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Director {
  #offered = null;
  #running = null;
  #fetchedAt = 0;

  /** `onFrame(view, scene)` draws a moment, `onEvent(event, view)` follows each event, `onView(view)` each batch. */
  constructor(api, { view, events, invite, signal, onFrame, onEvent, onView, onRefused }) {
    Object.assign(this, { api, view, events, invite, signal, onFrame, onEvent, onView, onRefused });
    this.scene = sceneAfter(events.slice(0, view.version), view);
  }

  /** Takes events from the stream or from a move's answer, which also offers its view. Repeats are dropped. */
  receive(events = [], view = null) {
    for (const event of events) if (event.version === this.events.length + 1) this.events.push(event);
    if (view) this.#offered = view;
    this.#running ??= this.#catchUp();
    return this.#running;
  }

  async #catchUp() {
    await sleep(0);
    let failures = 0;
    while (!this.signal.aborted && this.view.version < Math.max(this.events.length, this.#offered?.version ?? 0)) {
      try {
        await this.#perform(await this.#nextView());
        failures = 0;
      } catch (problem) {
        if (problem.passing || problem.status >= 500) await sleep(backoff(failures++));
        else return this.onRefused(problem);
      }
    }
    this.#running = null;
  }

  async #nextView() {
    const {
      api,
      invite,
      view: { id },
    } = this;
    let next = this.#offered;
    if (!next || next.version <= this.view.version) {
      await sleep(this.#fetchedAt + FETCH_GAP_MS - performance.now());
      this.#fetchedAt = performance.now();
      next = await api.get(gamePath(id), { invite });
    }
    if (next.version > this.events.length)
      this.receive(await readEvents(api, id, { after: this.events.length, invite }));
    return next;
  }

  async #perform(next) {
    let moment = { view: this.view, scene: this.scene };
    const acts = this.events.slice(this.view.version, next.version).map((event) => {
      const frames = framesOf(event, moment, next);
      moment = frames.at(-1);
      return { event, frames };
    });
    const pace = this.#pace(acts, next);
    for (const { event, frames } of acts) {
      for (const { view, scene, ms } of frames) {
        if (ms * pace < 16 || document.hidden || this.signal.aborted) continue;
        this.onFrame(view, scene);
        await sleep(ms * pace);
      }
      this.onEvent(event, next);
    }
    Object.assign(this, { view: next, scene: { ...moment.scene, motion: null } });
    if (!this.signal.aborted) this.onView(this.view, this.scene);
  }

  /** 1 is full length. A page that is behind hurries, and no batch takes more than a quarter of a turn's clock. */
  #pace(acts, next) {
    if (stillness.matches) return 0;
    const total = acts.flatMap((act) => act.frames).reduce((sum, frame) => sum + frame.ms, 1);
    const turns = acts.filter((act) => act.event.type === "turn_started").length;
    return Math.min(turns > 1 ? 0.6 : 1, Math.min(LONGEST_BATCH_MS, next.turn_seconds * 250) / total);
  }
}
