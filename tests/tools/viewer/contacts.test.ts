import assert from "node:assert/strict";
import { test } from "node:test";
import type { CollisionEvent } from "tickbox-client";
import { Contacts } from "../../../tools/viewer/page/render/contacts.js";

function event(phase: "begin" | "end", b: number, predicted?: number): CollisionEvent {
  const rest = { tick: 1, a_collider: 0, b_collider: 0, sensor: false };
  return { type: `collision_${phase}`, a: 1, b, predicted, ...rest };
}

test("a predicted contact shows at once, and counts once when it is confirmed", () => {
  const contacts = new Contacts(60);
  contacts.foresee(event("begin", 2, 1), 0);
  assert.deepEqual(contacts.touching(1), [2]);
  contacts.foresee(event("end", 2, 2), 0);
  contacts.add(event("begin", 2, 1));
  assert.equal(contacts.isTouched(1), false);
  contacts.withdraw(event("end", 2, 2));
  assert.equal(contacts.isTouched(2), true);
  contacts.add(event("end", 2));
  assert.deepEqual(contacts.touching(1), []);
});

test("a predicted contact follows a spawn to the id that the server gave it", () => {
  const contacts = new Contacts(60);
  contacts.foresee(event("begin", 7, 1), 0);
  contacts.add(event("begin", 8, 1));
  assert.deepEqual(contacts.touching(1), [8]);
});
