// node players.ts PORT CLIENTS SECONDS: fills rooms with players who steer 30 times a second.

import { Client } from "@colyseus/sdk";

const [port, clients, seconds] = process.argv.slice(2).map(Number);

for (let i = 0; i < clients; i++) {
  const room = await new Client(`ws://127.0.0.1:${port}`).joinOrCreate("arena");
  room.onMessage("collisions", () => {});
  let heading = i;
  setInterval(() => {
    heading += Math.random() - 0.5;
    room.send("move", [Math.cos(heading), Math.sin(heading)]);
  }, 1000 / 30);
}
console.log(JSON.stringify({ type: "joined" }));
setTimeout(() => process.exit(0), seconds * 1000);
