import { Clock } from "./clock.js";
import { type Frame, frameAt } from "./interpolation.js";
import type { Predictor } from "./prediction.js";
import type { Welcome } from "./protocol.js";
import { entityOf, type State } from "./world.js";

const HISTORY_SECONDS = 1;
/** How early an input should arrive, beyond the worst recent delay. */
const INPUT_MARGIN_MS = 25;
/** The server takes inputs up to 2 s ahead. */
const MAX_LEAD_SECONDS = 1.5;
/** A frame that is older than this is no longer what the player is looking at. */
const FRAME_LIFE_MS = 250;

/** Builds frames: other entities are interpolated in the past, and the player's is predicted. */
export class Presenter {
  predictor: Predictor | undefined;

  private states: State[] = [];
  /** Estimates the tick of the newest snapshot to have arrived. */
  private readonly snapshotClock: Clock;
  /** Estimates the first tick that a message sent now can reach the server in time for. */
  private readonly inputClock: Clock;
  private lead = 0;
  private drawn: { tick: number; at: number } | undefined;

  constructor(private readonly welcome: Welcome) {
    this.snapshotClock = new Clock(welcome.tick_rate, Math.min);
    this.inputClock = new Clock(welcome.tick_rate, Math.max);
  }

  addState(state: State, now: number): void {
    const oldest = state.tick - HISTORY_SECONDS * this.welcome.tick_rate;
    this.states = this.states.filter(({ tick }) => oldest <= tick && tick < state.tick);
    // A keyframe is slow to encode and parse, so its arrival time would skew the clock.
    if (this.states.length > 0) this.snapshotClock.observe(state.tick, now);
    this.states.push(state);
  }

  /** Records that a message sent at `sentAt` reached the server just before `nextTick` ran. */
  recordDelivery(nextTick: number, sentAt: number): void {
    this.inputClock.observe(nextTick, sentAt);
  }

  /** The tick for an input that is made now. Undefined if inputs need none. */
  inputTick(now: number): number | undefined {
    const lead = this.leadTick(now);
    return lead === undefined ? undefined : Math.floor(lead) + 1;
  }

  /** The tick that the player is looking at: that of the last frame, or else of the last state. */
  seenTick(now: number): number | undefined {
    const { drawn } = this;
    return drawn && now - drawn.at <= FRAME_LIFE_MS
      ? Math.round(drawn.tick)
      : this.states.at(-1)?.tick;
  }

  frame(now: number): Frame {
    const { tick_rate, snapshot_rate, clock, player } = this.welcome;
    const arrived = clock === "real" ? this.snapshotClock.read(now) : undefined;
    const frame = frameAt(
      this.states,
      (arrived ?? Infinity) - Math.ceil(tick_rate / snapshot_rate),
    );
    this.drawn = { tick: frame.tick, at: now };
    const latest = this.states.at(-1) ?? frame.state;
    const lead = this.leadTick(now);
    const predicted = lead === undefined ? [] : (this.predictor?.predict(latest, lead, now) ?? []);
    if (predicted.length > 0) {
      const ids = new Set(predicted.map(({ entity }) => entity.id));
      frame.bodies = [...frame.bodies.filter(({ entity }) => !ids.has(entity.id)), ...predicted];
    }
    const own = entityOf(frame.state, player);
    frame.own = predicted[0] ?? (own && frame.bodies.find(({ entity }) => entity === own));
    return frame;
  }

  /** The tick to predict the player's entity to. It never decreases, so inputs stay in order. */
  private leadTick(now: number): number | undefined {
    const { tick_rate, clock } = this.welcome;
    const inTime = this.predictor && clock === "real" ? this.inputClock.read(now) : undefined;
    if (inTime === undefined) return undefined;
    const limit = (this.states.at(-1)?.tick ?? 0) + MAX_LEAD_SECONDS * tick_rate;
    const wanted = Math.min(inTime + (INPUT_MARGIN_MS * tick_rate) / 1000, limit);
    return (this.lead = Math.max(this.lead, wanted));
  }
}
