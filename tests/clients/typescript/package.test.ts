import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, scratchFolder } from "../../../tools/clients/harness/tickbox.js";
import { LOCKSTEP, serve, YARD } from "./support.js";

test("the packed file installs elsewhere, with its types, and plays", async (t) => {
  const server = await serve(t, YARD, ...LOCKSTEP);
  const cwd = scratchFolder();
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

  // `ws` is packed from the checkout's own copy, so that no registry is needed.
  run("npm", "pack", join(ROOT, "tools/clients/typescript"), join(ROOT, "node_modules/ws"));
  const packed = readdirSync(cwd).map((name) => `./${name}`);
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--no-audit", ...packed);
  writeFileSync(
    join(cwd, "play.ts"),
    `import { connect, type State } from "tickbox-client";
     const client = await connect("127.0.0.1:${server.port}", { name: "ann" });
     const state: State = await client.advance(5);
     console.log(state.tick, state.players[0].name);
     client.leave();`,
  );
  const options = ["--strict", "--module", "nodenext", "--target", "es2022"];
  run(join(ROOT, "node_modules/.bin/tsc"), ...options, "play.ts");
  assert.match(run(process.execPath, "play.js"), /5\S* ann\n$/);
});
