// For each controller, at the level `controller`: the frames from an input to the first movement on
// the screen, and the size of the corrections that follow.

import type { Client } from "tickbox-client";
import { type Fixture, FIXTURES, seededRandom } from "../../clients/harness/fixtures.js";
import { report } from "../../clients/harness/report.js";
import { start, writeGame } from "../../clients/harness/tickbox.js";
import {
  describeCorrections,
  FRAME_MS,
  joinSlowly,
  nextFrame,
  play,
  type Row,
  type Settings,
  watchCorrections,
} from "./support.js";

const RESPONSE_TRIALS = 6;
const STILL_METERS = 1e-5;

/** Whether the player's entity moves on the screen by the next frame. */
async function moves(client: Client): Promise<boolean> {
  const before = client.frame().own;
  const after = (await nextFrame(client)).own;
  return !!before && !!after && Math.hypot(after.x - before.x, after.y - before.y) > STILL_METERS;
}

/** The frames from an input to the first movement, in the worst of a few starts from rest. */
async function framesToRespond(client: Client, fixture: Fixture, { roundTripMs }: Settings) {
  let worst = 0;
  for (let trial = 0; trial < RESPONSE_TRIALS; ++trial) {
    for (let still = 0; still * FRAME_MS < 3 * roundTripMs + 300; ++still) {
      if (await moves(client)) still = 0;
    }
    client.input(fixture.moveInput(trial % 2 ? -1 : 1));
    let frames = 1;
    while (!(await moves(client)) && frames < 600) ++frames;
    client.input(fixture.moveInput(0));
    worst = Math.max(worst, frames);
  }
  return worst;
}

async function measure(controller: string, fixture: Fixture, settings: Settings): Promise<Row[]> {
  const server = await start("serve", writeGame(fixture.game));
  const { client: plain } = await joinSlowly(server, settings, { room: "plain" });
  const { client } = await joinSlowly(server, settings, { predict: true, snapshots: "motion" });
  const [response_frames, response_frames_unpredicted] = await Promise.all(
    [client, plain].map((each) => framesToRespond(each, fixture, settings)),
  );
  plain.leave();

  const random = seededRandom(7);
  const sumUp = watchCorrections(client);
  await play(client, settings.seconds, () => {
    if (random() < 1 / 12) client.input(fixture.randomInput(random));
  });
  const figures = sumUp();
  report({
    type: "prediction",
    controller,
    response_frames,
    response_frames_unpredicted,
    ...figures,
  });
  client.leave();
  await server.stop();
  const frames = `${response_frames}; ${response_frames_unpredicted} without prediction`;
  return [
    [`${controller}: frames until it moves`, frames],
    [`${controller}: its correction`, describeCorrections(figures)],
  ];
}

export async function measureControllers(settings: Settings): Promise<Row[]> {
  const runs = Object.entries(FIXTURES).map(([name, fixture]) => measure(name, fixture, settings));
  return (await Promise.all(runs)).flat();
}
