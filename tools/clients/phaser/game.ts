// A Phaser front end for examples/football. It has no physics and no netcode: it sends keys, draws
// `client.frame()`, and makes a noise on each `cue`.

import * as Phaser from "phaser";
import { Client, type Entity, type GameEvent, type TickboxError } from "tickbox-client";

const PIXELS_PER_METER = 20;
const [WIDTH, HEIGHT] = [56 * PIXELS_PER_METER, 26 * PIXELS_PER_METER];
const MAX_COMMENTS = 100;

const query = new URLSearchParams(location.search);
const client = new Client({
  room: query.get("room") ?? undefined,
  name: query.get("name") ?? undefined,
  game: "football",
  predict: true,
});

const element = (id: string) => document.getElementById(id)!;
/** The game's y points up, and Phaser's down. */
const toScreen = (x: number, y: number) => [x * PIXELS_PER_METER, -y * PIXELS_PER_METER] as const;

class Pitch extends Phaser.Scene {
  /** By key, which lasts even if the server gives a predicted spawn another id. */
  private readonly sprites = new Map<number, Phaser.GameObjects.Image>();
  private readonly held = new Set<string>();

  create(): void {
    this.cameras.main.centerOn(0, 0);
    this.drawPitch();
    this.drawTextures();
    this.input.keyboard?.addCapture("SPACE");
    this.input.keyboard?.on("keydown", ({ code }: KeyboardEvent) => this.onKey(code, true));
    this.input.keyboard?.on("keyup", ({ code }: KeyboardEvent) => this.onKey(code, false));
    this.game.events.on("blur", () => this.held.forEach((code) => this.onKey(code, false)));
    client.on("cue", (event) => this.onCue(event));
  }

  override update(): void {
    const { bodies, state } = client.frame();
    const gone = new Set(this.sprites.keys());
    for (const { key, entity, x, y, angle } of bodies) {
      const sprite = this.sprites.get(key) ?? this.addSprite(key, entity);
      sprite.setPosition(...toScreen(x, y)).setRotation(-angle);
      gone.delete(key);
    }
    for (const key of gone) {
      this.sprites.get(key)?.destroy();
      this.sprites.delete(key);
    }
    const { red, blue } = state.match.vars as Record<string, number>;
    element("score").textContent = `Red ${red} : ${blue} Blue`;
    if (client.status === "closed") return;
    element("status").textContent =
      `Ping: ${Math.round(client.roundTripMs)} ms. Prediction: ${client.prediction ?? "none"}.`;
  }

  private onKey(code: string, down: boolean): void {
    if (this.held.has(code) === down || client.status === "closed") return;
    if (down) this.held.add(code);
    else this.held.delete(code);
    const axis = (plus: string, minus: string) => +this.held.has(plus) - +this.held.has(minus);
    client.input({
      throttle: axis("KeyW", "KeyS"),
      steer: axis("KeyA", "KeyD"),
      boost: this.held.has("Space"),
      drift: this.held.has("ShiftLeft"),
    });
  }

  /** Each event comes here once: when it is predicted, or else when the server tells of it. */
  private onCue(event: GameEvent): void {
    const { entities, players } = client.state;
    const driverOf = (id: unknown) => players.find(({ entity }) => entity === id);
    if (event.type === "custom" && event.name === "goal") {
      this.cameras.main.shake(300, 0.006);
      this.comment(`Goal for ${event.data as string}!`, 660);
    } else if (event.type === "custom" && event.name === "boost") {
      this.comment(`${driverOf(event.data)?.name ?? "Someone"} boosts`, 220);
    } else if (event.type === "collision_begin" && event.point) {
      const driver = driverOf(event.a) ?? driverOf(event.b);
      if (!driver || ![event.a, event.b].some((id) => entities.get(id)?.name === "ball")) return;
      const ring = this.add.circle(...toScreen(...event.point), 6, 0xffffff);
      const onComplete = () => ring.destroy();
      this.tweens.add({ targets: ring, scale: 4, alpha: 0, duration: 250, onComplete });
      this.comment(`${driver.name ?? "Someone"} kicks`, 440);
    }
  }

  private comment(text: string, pitchHz: number): void {
    const list = element("commentary");
    list.prepend(Object.assign(document.createElement("li"), { textContent: text }));
    list.children[MAX_COMMENTS]?.remove();
    if (!(this.sound instanceof Phaser.Sound.WebAudioSoundManager) || this.sound.locked) return;
    const { context } = this.sound;
    const beep = new OscillatorNode(context, { frequency: pitchHz });
    beep.connect(new GainNode(context, { gain: 0.1 })).connect(context.destination);
    beep.start();
    beep.stop(context.currentTime + 0.08);
  }

  private addSprite(key: number, { prefab, name, vars }: Entity): Phaser.GameObjects.Image {
    const texture = `${prefab ?? name}${prefab ? (vars?.color as string) : ""}`;
    const sprite = this.add.image(0, 0, texture).setName(String(key));
    this.sprites.set(key, sprite);
    return sprite;
  }

  private drawPitch(): void {
    const pen = this.add.graphics().fillStyle(0x2d6a4f).lineStyle(3, 0xf1faee, 0.8);
    for (const { colliders = [] } of client.state.scenery.values()) {
      const corners = colliders
        .flatMap(({ chain = [] }) => chain)
        .map(([x, y]) => new Phaser.Math.Vector2(...toScreen(x, y)));
      pen.fillPoints(corners).strokePoints(corners);
    }
    pen
      .strokeCircle(0, 0, 4 * PIXELS_PER_METER)
      .lineBetween(...toScreen(0, 12), ...toScreen(0, -12));
  }

  /** A real game would load images. */
  private drawTextures(): void {
    const pen = this.make.graphics();
    pen.fillStyle(0xf1faee).fillCircle(16, 16, 16).fillStyle(0x22333b);
    pen.fillCircle(16, 16, 5).fillCircle(26, 11, 3).fillCircle(7, 10, 3).fillCircle(15, 27, 3);
    pen.generateTexture("ball", 32, 32);
    for (const color of ["#ef476f", "#4cc9f0"]) {
      const paint = Phaser.Display.Color.HexStringToColor(color).color;
      pen.clear().fillStyle(paint).fillRoundedRect(0, 0, 40, 24, 6);
      pen.fillStyle(0x22333b).fillRect(23, 4, 7, 16).generateTexture(`car${color}`, 40, 24);
      pen.clear().fillStyle(paint, 0.6).fillRect(0, 0, 28, 160);
      pen.generateTexture(`goal${color}`, 28, 160);
    }
    pen.destroy();
  }
}

const showFailure = ({ message }: TickboxError) => (element("status").textContent = message);
client.on("close", showFailure);
addEventListener("pagehide", () => client.leave());
client.connect(query.get("server") ?? "localhost:7777").then(() => {
  const scale = { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH };
  const size = { width: WIDTH, height: HEIGHT };
  const game = new Phaser.Game({
    parent: "pitch",
    ...size,
    scale,
    transparent: true,
    scene: Pitch,
  });
  Object.assign(window, { game }); // for the browser's console
}, showFailure);
