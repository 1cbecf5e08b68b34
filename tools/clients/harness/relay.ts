import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A bad network in front of a port on this machine: it delays, swallows and cuts. */
export class Relay {
  /** While set, what is sent that way is lost. */
  readonly swallows = { up: false, down: false };

  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: this.target, host: "127.0.0.1", noDelay: true });
    this.pipe(client, upstream, "up");
    this.pipe(upstream, client, "down");
  });

  private constructor(
    private readonly target: number,
    private readonly delayMs: () => number,
  ) {}

  /** `delayMs` is asked for each packet, each way. Packets keep their order. */
  static async open(target: number, delayMs = () => 0): Promise<Relay> {
    const relay = new Relay(target, delayMs);
    await once(relay.server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  /** Drops every connection. New ones work. */
  cut(): void {
    for (const socket of this.sockets) socket.destroy();
    this.swallows.up = this.swallows.down = false;
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private pipe(from: Socket, to: Socket, way: "up" | "down"): void {
    const queue: (() => void)[] = [];
    const later = (action: () => void) => {
      queue.push(action);
      setTimeout(() => queue.shift()?.(), this.delayMs());
    };
    this.sockets.add(from);
    from.on("data", (bytes) => this.swallows[way] || later(() => to.write(bytes)));
    from.on("error", () => from.destroy());
    from.on("close", () => {
      this.sockets.delete(from);
      later(() => to.end());
    });
  }
}
