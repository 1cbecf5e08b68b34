const WINDOW_MS = 4000;
/** How much faster or slower than real time the clock runs while it is off. */
const SLEW = 0.08;
/** Farther off than this, it jumps. */
const JUMP_MS = 250;

/**
 * A smooth estimate of which tick something has reached, from noisy sightings of it. It follows
 * the worst of the recent ones, so that jitter costs a little delay rather than a glitch.
 */
export class Clock {
  private sightings: { at: number; offset: number }[] = [];
  private offset: number | undefined;
  private readAt = 0;
  private readonly ticksPerMs: number;

  /** `worst` is `Math.max` to stay ahead of every sighting, or `Math.min` to stay behind. */
  constructor(
    tickRate: number,
    private readonly worst: (a: number, b: number) => number,
  ) {
    this.ticksPerMs = tickRate / 1000;
  }

  /** It was at `tick` at the local time `at`, in milliseconds. */
  observe(tick: number, at: number): void {
    const offset = tick - at * this.ticksPerMs;
    // An older sighting matters only while it is worse than all that came after it.
    this.sightings = this.sightings.filter(
      (old) => old.at > at - WINDOW_MS && this.worst(old.offset, offset) !== offset,
    );
    this.sightings.push({ at, offset });
  }

  /** Undefined before the first sighting. */
  read(now: number): number | undefined {
    const target = this.sightings[0]?.offset;
    if (target === undefined) return undefined;
    const error = target - (this.offset ?? target);
    const limit = SLEW * Math.max(0, now - this.readAt) * this.ticksPerMs;
    const jumps = Math.abs(error) > JUMP_MS * this.ticksPerMs;
    this.offset = target - (jumps ? 0 : error - Math.max(-limit, Math.min(limit, error)));
    this.readAt = now;
    return this.offset + now * this.ticksPerMs;
  }
}
