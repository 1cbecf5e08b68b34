// A recording as `tickbox view` serves it. tools/cli/view describes the requests.

import {
  type GameEvent,
  type ServerMessage,
  type State,
  type Welcome,
  World,
} from "tickbox-client";

/** Playback asks for more when less than this much of it is loaded. */
const READ_AHEAD_SECONDS = 0.6;
const MAX_KEPT_TICKS_BEHIND = 60;

export interface Summary {
  name: string;
  first: number;
  last: number;
  welcome: Welcome;
}

/** The events that the timeline marks, from one stretch of the recording. */
export interface Marks {
  /** The tick that the stretch reached. */
  through: number;
  marks: [tick: number, type: string][];
}

async function ask(path: string): Promise<Response> {
  const response = await fetch(`recording${path}`);
  if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
  return response;
}

export async function fetchSummary(): Promise<Summary> {
  return (await ask("")).json() as Promise<Summary>;
}

export async function fetchMarks(after: number): Promise<Marks> {
  return (await ask(`/marks?after=${after}`)).json() as Promise<Marks>;
}

/** The stretch of a recording that is around the playhead. */
export class Reel {
  /** In order. They are `stride` ticks apart. */
  states: State[] = [];
  private events: GameEvent[] = [];
  private stride = 1;
  private loading = false;

  constructor(
    private readonly summary: Summary,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** The last tick that is loaded. */
  get end(): number {
    return this.states.at(-1)?.tick ?? -Infinity;
  }

  covers(tick: number): boolean {
    return (this.states[0]?.tick ?? Infinity) <= tick && tick <= this.end;
  }

  eventsBetween(after: number, through: number): GameEvent[] {
    return this.events.filter(({ tick }) => after < tick && tick <= through);
  }

  /** Starts to load what the playhead lacks, or soon will. `speed` is 0 while it is paused. */
  prepare(tick: number, speed: number): void {
    if (this.loading) return;
    const { tick_rate } = this.summary.welcome;
    const stride = Math.max(1, Math.floor((speed * tick_rate) / 60));
    const ahead = Math.ceil(READ_AHEAD_SECONDS * speed * tick_rate);
    const exact = this.states.some((state) => state.tick === tick);
    if (!this.covers(tick) || (speed === 0 && !exact) || (speed > 0 && stride < this.stride)) {
      void this.load(Math.floor(tick), ahead, stride, false);
    } else if (this.end < Math.min(tick + ahead, this.summary.last)) {
      const keptFrom = tick - MAX_KEPT_TICKS_BEHIND * stride;
      this.states = this.states.filter((state) => state.tick >= keptFrom);
      this.events = this.events.filter((event) => event.tick >= keptFrom);
      void this.load(this.end, ahead, stride, true);
    }
  }

  /** After a failure it loads no more. */
  private async load(from: number, ticks: number, stride: number, append: boolean): Promise<void> {
    this.loading = true;
    try {
      const to = Math.min(from + ticks, this.summary.last);
      const response = await ask(`/frames?from=${from}&to=${to}&every=${stride}`);
      const lines = (await response.text()).trimEnd().split("\n");
      const messages = lines.map((line) => JSON.parse(line) as ServerMessage);
      const world = new World("delta", this.summary.welcome.tick_rate);
      const states = messages.flatMap((m) => (m.type === "snapshot" ? world.apply(m) : []));
      const events = messages.filter(({ type }) => type !== "snapshot") as GameEvent[];
      const isNew = ({ tick }: { tick: number }) => tick > from;
      this.states = append ? [...this.states, ...states.filter(isNew)] : states;
      this.events = append ? [...this.events, ...events.filter(isNew)] : events;
      this.stride = stride;
      this.loading = false;
    } catch (error) {
      this.onError(error);
    }
  }
}
