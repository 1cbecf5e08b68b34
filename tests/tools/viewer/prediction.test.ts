// The page in a real Chromium, at the levels that predict rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, until, writeGame } from "../../../tools/clients/harness/tickbox.js";
import { joinRoom, proxyTo, serve } from "../../clients/typescript/support.js";
import { findMagenta, shows, visit } from "./support.js";

test("football is played and watched at world", async (t) => {
  const server = await serve(t, example("football"));
  await joinRoom(t, server); // in place of the bot, which would score
  const ann = await visit(t, `${(await proxyTo(t, server, 75)).url}?name=ann`);
  await shows(ann, "#stats", "predictionworld");
  const watcher = await visit(t, `${server.url}?spectate=1`);
  await shows(watcher, "#stats", "predictionworld");
  await shows(watcher, "#scores", "ann");
  await shows(ann, "#match-state", "playing");
  await ann.keyboard.press("Space");
  await shows(ann, "#entity", /next_boost[1-9]/);
  await watcher.getByRole("tab", { name: "Events" }).click();
  await shows(watcher, "#event-log", "boost");
});

test("flags is played at own", async (t) => {
  const server = await serve(t, example("flags"));
  const page = await visit(t, (await proxyTo(t, server, 75)).url);
  await shows(page, "#entity", "grenades2");
  await page.keyboard.press("Enter");
  await shows(page, "#match-state", "playing");
  await page.keyboard.press("KeyG");
  await shows(page, "#entity", "grenades1");
  await shows(page, "#stats", "predictionown");
});

test("a predicted spawn stays selected when the server gives it another id", async (t) => {
  const rules = [
    { on: "press", input: "fire", do: "world.spawn('mine')" },
    { on: "message", name: "litter", do: "world.spawn('litter')" },
  ];
  const mine = { vars: { color: "#f0f" }, colliders: [{ circle: 2 }] };
  const game = { prediction: "world", inputs: { fire: "button" }, prefabs: { mine, litter: {} } };
  const viewer = { keys: { fire: "KeyF" }, camera: { size: [12, 12] } };
  const server = await serve(t, writeGame({ ...game, viewer, match: { machine: { rules } } }));
  const bob = await joinRoom(t, server);
  const proxy = await proxyTo(t, server, 75);
  const page = await visit(t, proxy.url);
  await shows(page, "#stats", /ping[1-9]/);

  const release = proxy.hold();
  bob.message("litter");
  await until(() => bob.state.entities.size === 1);
  await page.keyboard.press("KeyF");
  const { x, y } = await until(() => findMagenta(page));
  await page.mouse.click(x + 30, y);
  await shows(page, "#entity h2", /mine.*id 1/);
  release();
  await shows(page, "#entity h2", /mine.*id 2/);
  assert.equal((await until(() => bob.state.entities.get(2))).prefab, "mine");
});
