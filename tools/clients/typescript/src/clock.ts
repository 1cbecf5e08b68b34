const WINDOW_MS = 4000;
/** How much faster or slower than real time the clock runs while it corrects an error. */
const SLEW = 0.08;
/** A larger error is corrected at once. */
const JUMP_MS = 250;

/**
 * A smooth estimate of a remote tick counter, from noisy samples. It stays behind the most delayed
 * recent sample, so that jitter costs a little delay rather than a glitch.
 */
export class Clock {
  private samples: { at: number; offset: number }[] = [];
  private offset: number | undefined;
  private readAt = 0;
  private readonly ticksPerMs: number;

  constructor(tickRate: number) {
    this.ticksPerMs = tickRate / 1000;
  }

  /** Records that the counter was at `tick` at the local time `at`, in milliseconds. */
  observe(tick: number, at: number): void {
    const offset = tick - at * this.ticksPerMs;
    // An older sample matters only while it is worse than all that came after it.
    this.samples = this.samples.filter((old) => old.at > at - WINDOW_MS && old.offset < offset);
    this.samples.push({ at, offset });
  }

  /** Undefined before the first sample. */
  read(now: number): number | undefined {
    const target = this.samples[0]?.offset;
    if (target === undefined) return undefined;
    const error = target - (this.offset ?? target);
    const limit = SLEW * Math.max(0, now - this.readAt) * this.ticksPerMs;
    const jumps = Math.abs(error) > JUMP_MS * this.ticksPerMs;
    this.offset = target - (jumps ? 0 : error - Math.max(-limit, Math.min(limit, error)));
    this.readAt = now;
    return this.offset + now * this.ticksPerMs;
  }
}
