import { TickboxError } from "./errors.js";
import type { Join, ServerMessage } from "./protocol.js";
import type { OpenSocket, Socket } from "./socket.js";

const PROTOCOL = 1;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;
const HEARTBEAT_MS = 250;
/** Counted in beats, so that a process that was itself asleep does not blame the server. */
const MAX_SILENT_BEATS = 40;
const FINAL_ERRORS = ["kicked", "replaced"];

export interface LinkListener {
  receive(message: ServerMessage): void;
  dropped(): void;
  closed(reason: TickboxError): void;
}

/** Holds a seat in a room, through as many connections as that takes. */
export class Link {
  /** The present connection has been welcomed. */
  joined = false;

  private socket: Socket | undefined;
  private everJoined = false;
  private failingSince: number | undefined;
  private retryMs = FIRST_RETRY_MS;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private silentBeats = 0;
  private readonly heartbeat = setInterval(this.beat.bind(this), HEARTBEAT_MS);

  /** `patienceMs` is for how long it tries to get a lost connection back. */
  constructor(
    private readonly url: string,
    private readonly openSocket: OpenSocket,
    private join: Join,
    private readonly patienceMs: number,
    private readonly listener: LinkListener,
  ) {}

  open(): void {
    const socket = (this.socket = this.openSocket(this.url));
    this.silentBeats = 0;
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "join", ...this.join }));
    };
    socket.onmessage = ({ data }) => {
      this.receive(data);
    };
    socket.onerror = socket.onclose = this.drop.bind(this);
  }

  /** It is lost if there is no connection. */
  send(message: object): void {
    if (this.joined) this.socket?.send(JSON.stringify(message));
  }

  /** Resumes on a new connection, with other fields in its join. */
  rejoin(changes: Join): void {
    this.join = { ...this.join, ...changes };
    if (!this.socket) return;
    this.release();
    this.listener.dropped();
    this.open();
  }

  close(reason: TickboxError): void {
    this.release();
    clearTimeout(this.retry);
    clearInterval(this.heartbeat);
    this.listener.closed(reason);
  }

  private receive(text: string): void {
    this.silentBeats = 0;
    const message = parse(text);
    if (!message) {
      this.close(new TickboxError("bad_server", `${this.url} sent something that is not JSON`));
      return;
    }
    if (message.type === "welcome") {
      if (message.protocol !== PROTOCOL) {
        this.close(
          new TickboxError("bad_server", `the server speaks protocol ${message.protocol}`),
        );
        return;
      }
      const { room, game, resume } = message;
      this.join = { ...this.join, room, game, resume: resume ?? undefined };
      this.joined = this.everJoined = true;
      this.failingSince = undefined;
      this.retryMs = FIRST_RETRY_MS;
    } else if (message.type === "error" && (!this.joined || FINAL_ERRORS.includes(message.code))) {
      this.refused(new TickboxError(message.code, message.message));
      return;
    }
    this.listener.receive(message);
    if (message.type !== "end") return;
    if (message.reason === "reload") this.joinAfresh();
    else this.close(new TickboxError(message.reason, `the room ended: ${message.reason}`));
  }

  private refused(error: TickboxError): void {
    if (this.everJoined && error.code === "bad_resume") this.joinAfresh();
    else if (this.everJoined && error.code === "draining") this.drop();
    else this.close(error);
  }

  private joinAfresh(): void {
    this.join = { ...this.join, resume: undefined };
    this.drop();
  }

  private drop(): void {
    if (!this.socket) return;
    this.release();
    this.failingSince ??= performance.now();
    if (!this.everJoined || performance.now() - this.failingSince >= this.patienceMs) {
      this.close(new TickboxError("unreachable", `no tickbox server answers at ${this.url}`));
      return;
    }
    // The jitter keeps a restarted server's clients from all coming back at once.
    this.retry = setTimeout(this.open.bind(this), this.retryMs * (0.5 + Math.random()));
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    this.listener.dropped();
  }

  private release(): void {
    const { socket } = this;
    this.socket = undefined;
    this.joined = false;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => undefined; // `ws` throws an error that nobody listens to
    socket.close();
  }

  /** A pong's `id` is when its ping was sent. */
  private beat(): void {
    if (++this.silentBeats > MAX_SILENT_BEATS) this.drop();
    else this.send({ type: "ping", id: performance.now() });
  }
}

function parse(text: string): ServerMessage | undefined {
  try {
    return JSON.parse(text) as ServerMessage;
  } catch {
    return undefined;
  }
}
