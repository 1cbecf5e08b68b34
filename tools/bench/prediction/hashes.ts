// Whether a `world` client's simulation stays equal to the server's while bots play each example.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, type Socket } from "tickbox-client";
import { WebSocket } from "ws";
import { report } from "../../clients/harness/report.js";
import {
  ROOT,
  scratchFolder,
  type ServerProcess,
  start,
  until,
} from "../../clients/harness/tickbox.js";
import { LOCKSTEP, type Row, runBots, type Settings } from "./support.js";

const BOTS = 3;

/** A copy of an example at the level `world`, which can hide nothing. */
function atWorld(name: string): string {
  const folder = scratchFolder();
  cpSync(join(ROOT, "examples", name), folder, { recursive: true });
  for (const file of readdirSync(folder).filter((file) => /(?<!\.test)\.json$/.test(file))) {
    let text = readFileSync(join(folder, file), "utf8");
    text = text.replace(/"(prediction|visible_to|sight_blockers)": ("\w+"|\[.*?\]),/g, "");
    if (file === `${name}.json`) text = text.replace("{", '{"prediction": "world",');
    writeFileSync(join(folder, file), text);
  }
  return join(folder, `${name}.json`);
}

/**
 * The client checks the hash of every tick, and reports a `desync`. As a check of that check, the
 * hash of each state that it shows is compared here with the one on the wire.
 */
async function watchMatch(server: ServerProcess, seed: number, ticks: number) {
  const room = `match${seed}`;
  const served = new Map<number, string>();
  const openSocket = (url: string) =>
    new WebSocket(url).on("message", (bytes: Buffer) => {
      const [, tick, hash] =
        /^\{"type":"tick","tick":(\d+),"hash":"(\w+)"/.exec(String(bytes)) ?? [];
      if (hash) served.set(Number(tick), hash);
    }) as Socket;
  const client = new Client({ room, spectate: true, predict: true, events: [], openSocket });
  let mismatches = 0;
  client.on("error", (error) => {
    if (error.code !== "desync") throw error;
    ++mismatches;
  });
  await client.connect(server.url);
  client.on("state", ({ tick, hash }) => (mismatches += Number(served.get(tick) !== hash)));
  const played = await runBots(server, { room, seed, clients: BOTS, ticks });
  await until(() => client.state.tick >= played || client.status === "closed");
  if (client.prediction !== "world") throw new Error(`the level is ${client.prediction}`);
  client.leave();
  return { ticks: client.state.tick, mismatches };
}

export async function measureHashes(settings: Settings): Promise<Row[]> {
  const examples = readdirSync(join(ROOT, "examples"));
  let unequal = 0;
  for (const example of examples) {
    const server = await start("serve", atWorld(example), ...LOCKSTEP);
    let [ticks, mismatches, matches] = [0, 0, 0];
    // A match may end by itself.
    while (ticks < settings.ticks) {
      const match = await watchMatch(server, ++matches, settings.ticks - ticks);
      ticks += match.ticks;
      mismatches += match.mismatches;
    }
    report({ type: "hashes", example, matches, ticks, mismatches });
    unequal += mismatches;
    await server.stop();
  }
  if (unequal > 0) process.exitCode = 1;
  const measure = `confirmed hashes over ${settings.ticks} ticks of each of ${examples.length} examples`;
  return [
    [measure, unequal > 0 ? `${unequal} differ from the server's` : "all equal to the server's"],
  ];
}
