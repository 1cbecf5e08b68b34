// How local play feels through a slow network, for each controller: the frames from an input to
// the first movement on the screen, and the corrections that snapshots then bring.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Client, connect } from "tickbox-client";
import { type Course, COURSES, seeded } from "../../clients/harness/courses.js";
import { Relay } from "../../clients/harness/relay.js";
import { start, writeGame } from "../../clients/harness/tickbox.js";
import { percentile, report } from "../../clients/harness/report.js";

const FRAME_MS = 1000 / 60;
const RESPONSE_TRIALS = 6;
const STILL_METERS = 1e-5;

const { values: flags } = parseArgs({
  options: {
    seconds: { type: "string", default: "60" },
    "round-trip-ms": { type: "string", default: "150" },
    "jitter-ms": { type: "string", default: "0" },
  },
});
const roundTripMs = Number(flags["round-trip-ms"]);
const jitterMs = Number(flags["jitter-ms"]);

/** How far the player's entity moves on the screen by the next frame. */
async function nextFrame(client: Client): Promise<number> {
  const before = client.frame().own;
  await sleep(FRAME_MS);
  const after = client.frame().own;
  return before && after ? Math.hypot(after.x - before.x, after.y - before.y) : 0;
}

/** The most frames that any of a few starts from rest took to show. */
async function framesToRespond(client: Client, course: Course): Promise<number> {
  let worst = 0;
  for (let trial = 0; trial < RESPONSE_TRIALS; ++trial) {
    for (let still = 0; still * FRAME_MS < 3 * roundTripMs + 300; ++still) {
      if ((await nextFrame(client)) > STILL_METERS) still = 0;
    }
    client.input(course.push(trial % 2 ? -1 : 1));
    let frames = 1;
    while ((await nextFrame(client)) <= STILL_METERS && frames < 600) ++frames;
    client.input(course.push(0));
    worst = Math.max(worst, frames);
  }
  return worst;
}

async function wander(client: Client, course: Course) {
  const random = seeded(7);
  const corrections: number[] = [];
  const frameCosts: number[] = [];
  let lateInputs = 0;
  client.on("correction", ({ distance }) => corrections.push(distance));
  client.on("ack", ({ margin }) => (lateInputs += Number(margin < 0)));
  for (const end = performance.now() + 1000 * Number(flags.seconds); performance.now() < end;) {
    if (random() < 1 / 12) client.input(course.wander(random));
    const began = performance.now();
    client.frame();
    frameCosts.push(performance.now() - began);
    await sleep(FRAME_MS);
  }
  return {
    corrections: corrections.length,
    under_1_cm_percent: (100 * corrections.filter((m) => m < 0.01).length) / corrections.length,
    p99_mm: 1000 * percentile(corrections, 99),
    max_mm: 1000 * percentile(corrections, 100),
    late_inputs: lateInputs,
    median_frame_ms: percentile(frameCosts, 50),
  };
}

async function measure(controller: string, course: Course): Promise<void> {
  const server = await start("serve", writeGame(course.game));
  const relay = await Relay.open(server.port, () => roundTripMs / 2 + Math.random() * jitterMs);
  const plain = await connect(relay.url, { room: "plain" });
  const client = await connect(relay.url, { predict: true, snapshots: "motion" });
  const [response_frames, response_frames_unpredicted] = await Promise.all([
    framesToRespond(client, course),
    framesToRespond(plain, course),
  ]);
  plain.leave();
  const figures = await wander(client, course);
  report({
    ...{ type: "prediction", controller, round_trip_ms: roundTripMs, jitter_ms: jitterMs },
    ...{ response_frames, response_frames_unpredicted, ...figures },
  });
  client.leave();
  relay.close();
  await server.stop();
}

await Promise.all(Object.entries(COURSES).map(([name, course]) => measure(name, course)));
