import type { Ack, Input } from "./protocol.js";

/** More unacknowledged inputs than this would make the server close the connection. */
const MAX_UNSETTLED = 10_000;

export interface InputMessage {
  type: "input";
  input: Input;
  seq?: number;
  tick?: number;
  seen?: number;
}

export type NumberedInput = InputMessage & { seq: number };

interface SentInput {
  message: NumberedInput;
  /** The tick that applied it, once that is known. */
  appliedAt?: number;
}

/** A player's inputs, kept for resending after a reconnect. */
export class InputLog {
  /** The value of each input as of the latest state. */
  private held: Input = {};
  /** The inputs that were sent and are not yet part of the latest state. */
  private unsettled: SentInput[] = [];
  private seq = 0;

  /** Throws if there is no room for another input. */
  nextSeq(): number {
    if (this.unsettled.length >= MAX_UNSETTLED) {
      throw new RangeError(`${MAX_UNSETTLED} inputs are waiting for the server already`);
    }
    return this.seq + 1;
  }

  add(message: NumberedInput): void {
    this.seq = message.seq;
    this.unsettled.push({ message });
  }

  /** Acks come in order, so an earlier input that has none was refused. */
  acknowledge({ seq, tick }: Ack): void {
    const acked = this.unsettled.find(({ message }) => message.seq === seq);
    if (acked) acked.appliedAt = tick;
    const rejected = ({ message, appliedAt }: SentInput) =>
      appliedAt === undefined && message.seq < seq && (message.tick ?? 0) <= tick;
    this.unsettled = this.unsettled.filter((sent) => !rejected(sent));
  }

  /** Moves the inputs that were applied by `tick` into `held`. */
  settle(tick: number): void {
    this.mergeIntoHeld(({ appliedAt }) => appliedAt !== undefined && appliedAt <= tick);
  }

  /** Returns the messages to resend after a reconnect, given the welcome's `seq` and `tick`. */
  resume(serverSeq: number, tick: number): InputMessage[] {
    this.mergeIntoHeld(({ message }) => message.seq <= serverSeq);
    this.seq = Math.max(this.seq, serverSeq);
    const resend = this.unsettled.map(({ message }) => message);
    // The disconnect released every input. Restoring one that is about to change could add a press.
    const due = resend.filter((message) => (message.tick ?? 0) <= tick + 1);
    const kept = Object.entries(this.held).filter(([name]) => !due.some((m) => name in m.input));
    if (kept.length === 0) return resend;
    return [{ type: "input", input: Object.fromEntries(kept) }, ...resend];
  }

  /** Discards everything, for when the client has joined as a new player. */
  clear(): void {
    this.held = {};
    this.unsettled = [];
  }

  private mergeIntoHeld(isSettled: (sent: SentInput) => boolean): void {
    for (const { message } of this.unsettled.filter(isSettled)) {
      this.held = { ...this.held, ...message.input };
    }
    this.unsettled = this.unsettled.filter((sent) => !isSettled(sent));
  }
}
