import type { Ack, Input } from "./protocol.js";

/** More unanswered inputs than this would make the server close the connection. */
const MAX_UNSETTLED = 10_000;

export interface InputMessage {
  type: "input";
  input: Input;
  seq?: number;
  tick?: number;
  seen?: number;
}

export interface SentInput {
  message: InputMessage & { seq: number };
  /** In the milliseconds of `performance.now`. */
  sentAt: number;
  /** The tick that applied it, once that is known. */
  appliedAt?: number;
}

/** A player's inputs: what they amount to in the latest state, and those that it lacks. */
export class InputLog {
  held: Input = {};
  unsettled: SentInput[] = [];
  /** Rises with each change. */
  version = 0;
  private seq = 0;

  add(message: InputMessage, now: number): SentInput["message"] {
    if (this.unsettled.length >= MAX_UNSETTLED) {
      throw new RangeError(`${MAX_UNSETTLED} inputs are waiting for the server already`);
    }
    const numbered = { ...message, seq: ++this.seq };
    this.unsettled.push({ message: numbered, sentAt: now });
    ++this.version;
    return numbered;
  }

  /** Acks come in order, so an earlier input that has none was refused. */
  acknowledge({ seq, tick }: Ack): SentInput | undefined {
    const acked = this.unsettled.find(({ message }) => message.seq === seq);
    if (acked) acked.appliedAt = tick;
    const overtaken = ({ message, appliedAt }: SentInput) =>
      appliedAt === undefined && message.seq < seq && (message.tick ?? 0) <= tick;
    this.unsettled = this.unsettled.filter((sent) => !overtaken(sent));
    ++this.version;
    return acked;
  }

  /** The state of `tick` has come. */
  settle(tick: number): void {
    this.fold(({ appliedAt }) => appliedAt !== undefined && appliedAt <= tick);
  }

  /** What to send on a new connection, whose welcome says that `takenSeq` was taken by `tick`. */
  resume(takenSeq: number, tick: number): InputMessage[] {
    this.fold(({ message }) => message.seq <= takenSeq);
    this.seq = Math.max(this.seq, takenSeq);
    const again = this.unsettled.map(({ message }) => message);
    // The drop let go of everything. Holding again what is about to change could add a press.
    const due = again.filter((message) => (message.tick ?? 0) <= tick + 1);
    const kept = Object.entries(this.held).filter(([name]) => !due.some((m) => name in m.input));
    if (kept.length === 0) return again;
    return [{ type: "input", input: Object.fromEntries(kept) }, ...again];
  }

  /** For a new player, to whom nothing that was sent applies. */
  clear(): void {
    this.held = {};
    this.unsettled = [];
  }

  private fold(isSettled: (sent: SentInput) => boolean): void {
    for (const { message } of this.unsettled.filter(isSettled)) {
      this.held = { ...this.held, ...message.input };
    }
    this.unsettled = this.unsettled.filter((sent) => !isSettled(sent));
  }
}
