// At each level: how far a car is drawn inside a ball that it chases and hits.

import { type Frame, frameAt, type Prediction } from "tickbox-client";
import { report } from "../../clients/harness/report.js";
import { start, writeGame } from "../../clients/harness/tickbox.js";
import {
  describeCorrections,
  joinSlowly,
  play,
  type Row,
  type Settings,
  watchCorrections,
} from "./support.js";

const [LENGTH, WIDTH, RADIUS] = [2, 1.2, 0.8];

const car = {
  body: "dynamic",
  mass: 4,
  colliders: [{ box: [LENGTH, WIDTH], restitution: 0.3 }],
  controller: { type: "car", acceleration: 18, max_speed: 12, turn_rate: 3, grip: 8, coast: 4 },
};
const ball = {
  ...{ name: "ball", body: "dynamic", mass: 1, bullet: true, linear_damping: 0.5 },
  colliders: [{ circle: RADIUS, restitution: 0.7 }],
};
const chain = [[-24, -12], [24, -12], [24, 12], [-24, 12], [-24, -12]]; // prettier-ignore
const GAME = {
  inputs: { throttle: "axis", steer: "axis" },
  players: { prefab: "car", spawn_points: [[-10, 0]] },
  prefabs: { car },
  entities: [ball, { colliders: [{ chain }] }],
};

/** Where the ball is drawn, as seen from the car. */
function ballFromCar({ own, bodies: [ball] }: Frame) {
  if (!own || !ball) return undefined;
  const [x, y] = [ball.x - own.x, ball.y - own.y];
  const [cos, sin] = [Math.cos(own.angle), Math.sin(own.angle)];
  return { ahead: x * cos + y * sin, left: y * cos - x * sin };
}

function overlapIn(frame: Frame): number {
  const { ahead = Infinity, left = 0 } = ballFromCar(frame) ?? {};
  const [x, y] = [Math.abs(ahead) - LENGTH / 2, Math.abs(left) - WIDTH / 2];
  return RADIUS - Math.hypot(Math.max(x, 0), Math.max(y, 0)) - Math.min(Math.max(x, y), 0);
}

async function measure(prediction: Prediction, settings: Settings): Promise<Row[]> {
  const server = await start("serve", writeGame({ ...GAME, prediction }));
  const { client } = await joinSlowly(server, settings, { predict: true });
  await play(client, 2);
  let [drawn, real, hits, frames, reverseUntil] = [0, 0, 0, 0, 0];
  client.on("state", (state) => {
    real = Math.max(real, overlapIn(frameAt([state], state.tick, client.welcome.player)));
  });
  client.on("event", (event) => {
    if (event.type !== "collision_begin") return;
    hits += Number([event.a, event.b].every((id) => client.state.entities.has(id)));
  });
  const sumUp = watchCorrections(client);
  await play(client, settings.seconds, (frame) => {
    drawn = Math.max(drawn, overlapIn(frame));
    if (++frames % 6 > 0) return;
    const { ahead = 1, left = 0 } = ballFromCar(frame) ?? {};
    const isStuck = Math.hypot(...(frame.own?.entity.velocity ?? [0, 0])) < 1;
    if (isStuck && frames > reverseUntil + 90) reverseUntil = frames + 45;
    client.input({ throttle: frames < reverseUntil ? -1 : 1, steer: 2 * Math.atan2(left, ahead) });
  });
  const figures = sumUp();
  report({
    type: "ball",
    level: client.prediction,
    hits,
    drawn_overlap_m: drawn,
    real_overlap_m: real,
    ...figures,
  });
  client.leave();
  await server.stop();
  const overlap = `${drawn.toFixed(3)} m in ${hits} hits; ${real.toFixed(3)} m on the server`;
  return [
    [`${prediction}: drawn overlap with a ball`, overlap],
    [`${prediction}: the car's correction`, describeCorrections(figures)],
  ];
}

export async function measureBall(settings: Settings): Promise<Row[]> {
  const levels = ["controller", "own", "world"] as const;
  return (await Promise.all(levels.map((level) => measure(level, settings)))).flat();
}
