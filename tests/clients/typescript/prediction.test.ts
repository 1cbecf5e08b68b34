import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { type Client, type Correction, entityOf, type Input, type State } from "tickbox-client";
import { type Fixture, FIXTURES, seededRandom } from "../../../tools/clients/harness/fixtures.js";
import { behindNginx } from "../../../tools/clients/harness/nginx.js";
import { example, until, writeGame } from "../../../tools/clients/harness/tickbox.js";
import { VirtualNetwork } from "../../../tools/clients/harness/virtual-network.js";
import { eventsOf, joinRoom, LOCKSTEP, proxyTo, serve } from "./support.js";

const TICKS = 1500;
/** Each way. The client is then at least 15 ticks ahead of what it has heard. */
const DELAY_TICKS = 6;
const TICK_MS = 1000 / 60;

/** Plays a script of inputs, by the ticks that they are for, and draws a frame at each tick. */
async function predictScript(t: TestContext, game: object, script: Map<number, Input>) {
  const server = await serve(t, writeGame(game), ...LOCKSTEP);
  const network = new VirtualNetwork(DELAY_TICKS, 3);
  t.after(() => network.close());
  const { openSocket } = network;
  const client = await joinRoom(t, server, { predict: true, snapshots: "motion", openSocket });
  const states = new Map<number, State>();
  const corrections: Correction[] = [];
  client.on("state", (state) => states.set(state.tick, state));
  client.on("correction", (correction) => corrections.push(correction));
  client.on("error", (error) => assert.fail(error));

  const frames = [];
  while (client.state.tick < TICKS) {
    await network.step();
    const tick = network.present;
    const input = script.get(tick + 1);
    const frame = network.draw(client, () => input && client.input(input));
    if (frames.length > 0 || frame.own?.predicted) frames.push({ ...frame, tick });
  }
  const shown = frames.map(({ tick, own, bodies }) => ({ own, bodies, truth: states.get(tick) }));
  return { shown, corrections };
}

function randomScript(fixture: Fixture): Map<number, Input> {
  const random = seededRandom(11);
  const ticks = Array.from({ length: TICKS / 10 - 3 }, (_, index) => 30 + 10 * index);
  return new Map(ticks.map((tick) => [tick, fixture.randomInput(random)]));
}

const CASES = Object.entries(FIXTURES).flatMap(([name, fixture]) =>
  ["controller", "world"].map((prediction) => ({ name, fixture, prediction })),
);

for (const { name, fixture, prediction } of CASES) {
  test(`${name} at ${prediction}: the prediction matches what the server then does`, async (t) => {
    const game = { ...fixture.game, prediction };
    const { shown, corrections } = await predictScript(t, game, randomScript(fixture));
    const errors = shown.flatMap(({ own, truth }) => {
      const [x, y] = (truth && entityOf(truth, 1)?.position) ?? [];
      return x === undefined || y === undefined ? [] : Math.hypot(own!.x - x, own!.y - y);
    });
    for (const distances of [errors, corrections.map(({ distance }) => distance)]) {
      const large = distances.filter((distance) => !(distance < 0.01));
      assert.ok(distances.length > 400, `only ${distances.length} to judge by`);
      assert.ok(large.length <= distances.length / 100, `off by ${large.join(", ")}`);
    }
    const xs = shown.map(({ own }) => own!.x);
    assert.ok(Math.max(...xs) - Math.min(...xs) > 4, "it hardly moved");
  });
}

function heroGame(hero: object, rest: object = {}): object {
  const controller = { type: "top_down", speed: 5, acceleration: 20 };
  const prefab = { body: "character", controller, colliders: [{ box: [1, 1] }], ...hero };
  return { prefabs: { prefab }, players: { prefab: "prefab" }, ...rest };
}

async function stepsShown(t: TestContext, rule: string) {
  const game = heroGame({ machine: { rules: [{ after: 1, do: rule }] } });
  const xs = (await predictScript(t, game, new Map())).shown.map(({ own }) => own!.x);
  return xs.slice(1).map((x, index) => x - xs[index]!);
}

test("a mispredicted push is smoothed", async (t) => {
  const steps = await stepsShown(t, "self.velocity = vec(6, 0)");
  assert.ok(steps.reduce((sum, step) => sum + step) > 0.8);
  assert.ok(Math.max(...steps) < 0.25);
});

test("a teleport is shown at once", async (t) => {
  assert.deepEqual((await stepsShown(t, "self.position = vec(3, 0)")).filter(Boolean), [3]);
});

test("a rider is drawn on its lift", async (t) => {
  const lift = { body: "kinematic", position: [0, -1], velocity: [0.5, 1] };
  const entities = [{ ...lift, colliders: [{ box: [4, 1] }] }];
  const game = heroGame({ controller: { type: "platformer" } }, { gravity: [0, -20], entities });
  for (const { own, bodies } of (await predictScript(t, game, new Map())).shown) {
    const height = own!.y - bodies[0]!.y;
    assert.ok(Math.abs(height - 1) < 0.01, `${height} above it at y = ${bodies[0]!.y}`);
  }
});

test("the prediction follows belts, steps, and colliders that rules have changed", async (t) => {
  const wall = (x: number) => ({ box: [1, 9], offset: [x, 0] });
  const entities = [
    { position: [-5, -1], colliders: [{ box: [14, 1], surface_velocity: [1, 0] }] },
    { position: [12, -0.7], colliders: [{ box: [20, 1] }] },
    { position: [7, 1.05], colliders: [{ box: [2, 1] }] },
    { name: "gate", colliders: [wall(4), wall(-14)] },
  ];
  const enter = [
    "local gate, body = world.find('gate'), self:collider(0)",
    "gate:collider(0).offset = vec(-4, 0) gate:collider(0).enabled = false gate.mirrored = true",
    "body.box, body.offset = vec(1, 0.5), vec(0, -0.25)",
  ];
  const hero = {
    controller: { type: "platformer", speed: 2 },
    step_height: 0.35,
    machine: { enter },
  };
  const game = heroGame(hero, { gravity: [0, -20], inputs: { move: "axis" }, entities });
  const { shown } = await predictScript(t, game, new Map([[60, { move: 1 }]]));
  for (const { own, truth } of shown) {
    const [x = own!.x, y = own!.y] = (truth && entityOf(truth, 1)?.position) ?? [];
    assert.ok(Math.hypot(own!.x - x, own!.y - y) < 0.01, `${own!.x}, ${own!.y} for ${x}, ${y}`);
  }
  assert.ok(Math.abs(shown.at(-1)!.own!.x - 13) < 0.01, "it is stopped by the mirrored wall");
});

test("through a slow network, an input shows before the server has heard of it", async (t) => {
  const server = await serve(t, writeGame(heroGame({}, { inputs: { move: "vector" } })));
  const client: Client = await joinRoom(t, await proxyTo(t, server, 75), { predict: true });
  await until(() => client.frame().own?.predicted);
  const acked = new Promise<number>((resolve) => client.on("ack", (ack) => resolve(ack.tick)));
  const heard = client.state.tick;
  client.input({ move: [1, 0] });
  assert.ok(client.frame(performance.now() + TICK_MS).own!.x > 0);
  assert.equal(client.entity?.position[0], 0);
  assert.ok((await acked) > heard);
});

const GUN = {
  inputs: { move: "vector", fire: "button" },
  players: { prefab: "hero", spawn_points: [[0, 0], [0, 30]] }, // prettier-ignore
  prefabs: {
    litter: {},
    shot: { body: "kinematic", velocity: [1, 0] },
    hero: {
      body: "character",
      controller: { type: "top_down" },
      colliders: [{ circle: 1 }],
      machine: {
        rules: [
          {
            ...{ on: "press", input: "fire", if: "not self.vars.jammed" },
            do: "world.spawn('shot', {position = self.position}) world.emit('bang', self.owner)",
          },
        ],
      },
    },
  },
  match: {
    machine: {
      rules: [
        { on: "message", name: "jam", do: "player.entity.vars.jammed = true" },
        { on: "message", name: "litter", do: "world.spawn('litter')" },
      ],
    },
  },
};

for (const prediction of ["own", "world"]) {
  const start = async (t: TestContext) => {
    const server = await serve(t, writeGame({ ...GUN, prediction }));
    const client = await joinRoom(t, await proxyTo(t, server, 75), {
      predict: true,
      events: ["custom"],
    });
    const signals = ["predicted", "event", "cancelled", "cue"] as const;
    const [predicted, events, cancelled, cues] = signals.map((name) => eventsOf(client, name));
    await until(() => client.frame().own?.predicted);
    assert.equal(client.prediction, prediction);
    const shots = () => client.frame().bodies.filter(({ entity }) => entity.prefab === "shot");
    return { client, shots, predicted, events, cancelled, cues };
  };

  test(`${prediction}: a shot shows at once, keeps its key, and is one cue`, async (t) => {
    const { client, shots, predicted, events, cancelled, cues } = await start(t);
    client.message("litter"); // This takes the id that the client gives its shot.
    client.input({ fire: true });
    const [foreseen] = shots();
    assert.deepEqual([foreseen?.predicted, cues?.length, events?.length], [true, 1, 0]);

    await until(() => events?.length);
    const [confirmed] = shots();
    assert.notEqual(confirmed?.entity.id, foreseen?.entity.id);
    assert.equal(confirmed?.key, foreseen?.key);
    assert.equal(events?.[0]?.predicted, predicted?.[0]?.predicted);
    assert.deepEqual([cues, cancelled], [predicted, []]);
  });

  test(`${prediction}: a shot that the server prevents is cancelled`, async (t) => {
    const { client, shots, predicted, events, cancelled } = await start(t);
    client.message("jam");
    client.input({ fire: true });
    assert.equal(shots().length, 1);
    await until(() => cancelled?.length);
    assert.deepEqual([cancelled, events, shots()], [predicted, [], []]);
  });
}

test("behind nginx, the module is found under the server's prefix", async (t) => {
  const url = await behindNginx(t, await serve(t, example("coins")));
  for (const address of [url, `${url}/`, `${url.replace("http", "ws")}?a=b/c`]) {
    const client = await joinRoom(t, { url: address }, { predict: true });
    assert.deepEqual([client.status, client.prediction], ["connected", "controller"]);
    client.leave();
  }
});
