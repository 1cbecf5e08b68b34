import assert from "node:assert/strict";
import { test } from "node:test";
import { type EntityRecord, frameAt, World } from "tickbox-client";
import { Clock } from "../../../tools/clients/typescript/src/clock.js";

function stateOf(tick: number, entity: Partial<EntityRecord>) {
  const entities = [{ id: 1, body: "dynamic", position: [0, 0], angle: 0, ...entity } as const];
  return new World("full", 60).apply({ type: "snapshot", tick, hash: "", entities });
}

test("a frame lies between two states, and turns the short way round", () => {
  const states = [stateOf(10, { angle: 3 }), stateOf(14, { position: [8, 4], angle: -3 })];
  const [body] = frameAt(states, 11).bodies;
  assert.deepEqual([body?.x, body?.y], [2, 1]);
  assert.ok(body && body.angle > 3 && body.angle < Math.PI);
  assert.equal(frameAt(states, 0).tick, 10);
  assert.equal(frameAt(states, 99).bodies[0]?.x, 8);
});

test("a teleport is not interpolated", () => {
  const states = [stateOf(10, {}), stateOf(14, { position: [8, 4], teleports: 1 })];
  assert.equal(frameAt(states, 13.9).bodies[0]?.x, 0);
});

test("a clock slews to its worst recent sample, and back once that is old", () => {
  const clock = new Clock(100);
  const leads: number[] = [];
  assert.equal(clock.read(0), undefined);
  for (let now = 0; now <= 8000; now += 10) {
    clock.observe(now / 10 - (now === 1000 ? 5 : 0), now);
    leads.push((clock.read(now) ?? NaN) - now / 10);
  }
  const rounded = [50, 300, 800].map((index) => Math.abs(Math.round(leads[index] ?? NaN)));
  assert.deepEqual(rounded, [0, 5, 0]);
  assert.ok(leads.every((lead, index) => Math.abs(lead - (leads[index - 1] ?? 0)) < 0.1));
});

test("a clock that is far off jumps", () => {
  const clock = new Clock(1000);
  clock.observe(0, 0);
  clock.read(0);
  clock.observe(1, 2000);
  assert.equal(clock.read(2000), 1);
});
