// What the level `world` costs a client in the room of the `rooms` benchmark: time and bytes.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Client, connect } from "tickbox-client";
import { seededRandom } from "../../clients/harness/fixtures.js";
import { percentile, report } from "../../clients/harness/report.js";
import { ROOT, start, writeGame } from "../../clients/harness/tickbox.js";
import { VirtualNetwork } from "../../clients/harness/virtual-network.js";
import { Core } from "../../clients/typescript/src/core.js";
import { joinSlowly, LOCKSTEP, play, type Row, runBots, type Settings } from "./support.js";

const PLAYERS = 8;
const WARM_UP_SECONDS = 4;
/** With this delay each way, a client is 12 ticks past its confirmed one when the next arrives. */
const DELAY_TICKS = 4;

function arena(): string {
  const program = "import json, scenes; print(json.dumps(scenes.playable_arena()))";
  const cwd = join(ROOT, "tools/bench/physics");
  const game = JSON.parse(execFileSync("python3", ["-c", program], { cwd }).toString()) as object;
  return writeGame({ ...game, prediction: "world" });
}

/** Returns what to call in each frame, to send 30 inputs a second as the bots do. */
function steering(client: Client): () => void {
  const random = seededRandom(7);
  let [frames, heading] = [0, 0];
  return () => {
    if (++frames % 2 > 0) return;
    heading += random() - 0.5;
    client.input({ move: [Math.cos(heading), Math.sin(heading)] });
  };
}

/** The network owns `performance.now`. */
function realMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Times the update that reads one tick's line, rewinds, and plays up to the present again. */
export async function measureRollback({ seconds }: Settings): Promise<Row[]> {
  const ticks = 60 * (WARM_UP_SECONDS + seconds);
  const server = await start("serve", arena(), ...LOCKSTEP);
  const network = new VirtualNetwork(DELAY_TICKS, 1);
  const client = await connect(server.url, { predict: true, openSocket: network.openSocket });
  const bots = runBots(server, { clients: PLAYERS - 1, ticks });

  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its object
  const { update } = Core.prototype;
  let [began, ended] = [0, 0];
  Core.prototype.update = function () {
    began = realMs();
    const order = update.call(this);
    ended = realMs();
    return order;
  };
  const samples: Record<"module" | "whole" | "frame" | "ticks", number>[] = [];
  let sample = { module: 0, whole: 0 };
  client.on("state", () => (sample = { module: ended - began, whole: realMs() - began }));

  const steer = steering(client);
  for (let predicted = 0; client.state.tick < ticks;) {
    const confirmed = client.state.tick;
    await network.step();
    const start = realMs();
    const frame = network.draw(client, steer);
    if (confirmed > 60 * WARM_UP_SECONDS && client.state.players.length === PLAYERS) {
      samples.push({ ...sample, frame: realMs() - start, ticks: predicted - confirmed });
    }
    predicted = frame.state.tick;
  }
  Core.prototype.update = update;
  const level = client.prediction;
  client.leave();
  network.close();
  await bots;
  await server.stop();

  const of = (part: keyof (typeof samples)[0], percent: number) =>
    percentile(
      samples.map((each) => each[part]),
      percent,
    );
  report({
    ...{ type: "rollback", level, samples: samples.length, ticks: of("ticks", 50) },
    ...{ median_ms: of("module", 50), p99_ms: of("module", 99) },
    ...{ with_objects_ms: of("whole", 50), input_and_frame_ms: of("frame", 50) },
  });
  const [module, whole] = [of("module", 50).toFixed(2), of("whole", 50).toFixed(2)];
  const result = `${module} ms at the median; ${whole} ms with the JavaScript state and events`;
  return [[`rolling arena back ${of("ticks", 50)} ticks in WebAssembly`, result]];
}

/** Counts what two of one room's players receive, after they have joined. */
export async function measureBytes(settings: Settings): Promise<Row[]> {
  const { seconds } = settings;
  const server = await start("serve", arena());
  const players = await Promise.all([
    joinSlowly(server, settings, { predict: true }),
    joinSlowly(server, settings, { snapshots: "motion" }),
  ]);
  const bots = runBots(server, { clients: PLAYERS - 2, seconds: WARM_UP_SECONDS + seconds + 1 });
  const [world = NaN, motion = NaN] = await Promise.all(
    players.map(async ({ client, proxy }) => {
      await play(client, WARM_UP_SECONDS, steering(client));
      const before = proxy.bytes.down;
      await play(client, seconds, steering(client));
      return (proxy.bytes.down - before) / seconds / 1000;
    }),
  );
  const level = players[0].client.prediction;
  report({ type: "bytes", level, world_kb_per_second: world, motion_kb_per_second: motion });
  for (const { client } of players) client.leave();
  await bots;
  await server.stop();
  const result = `${world.toFixed(1)} kB/s; ${motion.toFixed(1)} kB/s with motion snapshots`;
  return [["bytes to a world client of arena", result]];
}
