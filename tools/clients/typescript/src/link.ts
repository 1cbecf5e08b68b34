import { TickboxError } from "./errors.js";
import type { Join, ServerMessage } from "./protocol.js";
import type { OpenSocket, Socket } from "./socket.js";

const PROTOCOL = 1;
const FIRST_RETRY_MS = 50;
const MAX_RETRY_MS = 2000;
const HEARTBEAT_MS = 250;
/** The timeout counts heartbeats, not time, so that a suspended process does not trip it. */
const MAX_MISSED_HEARTBEATS = 40;
const FATAL_ERRORS = ["kicked", "replaced"];

export interface LinkListener {
  onMessage(message: ServerMessage): void;
  onDisconnect(): void;
  onClose(reason: TickboxError): void;
}

/** A connection to a room that reconnects by itself and resumes the player's seat. */
export class Link {
  /** Whether the current socket has received its welcome. */
  joined = false;

  private socket: Socket | undefined;
  private everJoined = false;
  private failingSince: number | undefined;
  private retryMs = FIRST_RETRY_MS;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private missedHeartbeats = 0;
  private readonly heartbeat = setInterval(this.onHeartbeat.bind(this), HEARTBEAT_MS);

  /** `reconnectMs` is how long it keeps trying to reconnect. */
  constructor(
    private readonly url: string,
    private readonly openSocket: OpenSocket,
    private join: Join,
    private readonly reconnectMs: number,
    private readonly listener: LinkListener,
  ) {}

  open(): void {
    const socket = (this.socket = this.openSocket(this.url));
    this.missedHeartbeats = 0;
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "join", keep_vars: true, ...this.join }));
    };
    socket.onmessage = ({ data }) => {
      this.onMessage(data);
    };
    socket.onerror = socket.onclose = this.reconnect.bind(this);
  }

  /** Drops the message if there is no connection. */
  send(message: object): void {
    if (this.joined) this.socket?.send(JSON.stringify(message));
  }

  /** Resumes on a new socket, with `changes` applied to the join message. */
  rejoin(changes: Join): void {
    this.join = { ...this.join, ...changes };
    if (!this.socket) return;
    this.closeSocket();
    this.listener.onDisconnect();
    this.open();
  }

  close(reason: TickboxError): void {
    this.closeSocket();
    clearTimeout(this.retry);
    clearInterval(this.heartbeat);
    this.listener.onClose(reason);
  }

  private onMessage(text: string): void {
    this.missedHeartbeats = 0;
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
    } else if (message.type === "error" && (!this.joined || FATAL_ERRORS.includes(message.code))) {
      this.onRefused(new TickboxError(message.code, message.message));
      return;
    }
    this.listener.onMessage(message);
    if (message.type !== "end") return;
    if (message.reason === "reload") this.joinAsNewPlayer();
    else this.close(new TickboxError(message.reason, `the room ended: ${message.reason}`));
  }

  private onRefused(error: TickboxError): void {
    if (this.everJoined && error.code === "bad_resume") this.joinAsNewPlayer();
    else if (this.everJoined && error.code === "draining") this.reconnect();
    else this.close(error);
  }

  private joinAsNewPlayer(): void {
    this.join = { ...this.join, resume: undefined };
    this.reconnect();
  }

  private reconnect(): void {
    if (!this.socket) return;
    this.closeSocket();
    this.failingSince ??= performance.now();
    if (!this.everJoined || performance.now() - this.failingSince >= this.reconnectMs) {
      this.close(new TickboxError("unreachable", `no tickbox server answers at ${this.url}`));
      return;
    }
    // The jitter keeps a restarted server's clients from all coming back at once.
    this.retry = setTimeout(this.open.bind(this), this.retryMs * (0.5 + Math.random()));
    this.retryMs = Math.min(2 * this.retryMs, MAX_RETRY_MS);
    this.listener.onDisconnect();
  }

  private closeSocket(): void {
    const { socket } = this;
    this.socket = undefined;
    this.joined = false;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.onerror = () => undefined; // `ws` throws an error that nobody listens to
    socket.close();
  }

  /** A pong's `id` is when its ping was sent. */
  private onHeartbeat(): void {
    if (++this.missedHeartbeats > MAX_MISSED_HEARTBEATS) this.reconnect();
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
