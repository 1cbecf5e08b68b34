import { type Frame, type GameEvent, isCollision, type State, type Welcome } from "tickbox-client";
import { byId } from "../common/dom.js";
import { Palette } from "../common/palette.js";
import { showStats, showTitle } from "../panels/shell.js";
import { EventLog } from "../panels/event-log.js";
import { showEntity, showMatch } from "../panels/inspector.js";
import { showLayers } from "../panels/layers.js";
import { showBanner, showScores } from "../panels/hud.js";
import { Viewport } from "../render/viewport.js";
import { entityName } from "../common/format.js";

const PANEL_REFRESH_MS = 100;
/** A hidden tab draws no frames, so the event queue is flushed when it grows past this. */
const MAX_QUEUED_EVENTS = 50_000;

/** Shows one game, live or recorded, in the viewport and in the panels. */
export class GameView {
  readonly viewport: Viewport;

  private readonly palette: Palette;
  private readonly log = new EventLog();
  private queue: GameEvent[] = [];
  private state: State | undefined;
  private drawnTick = 0;
  private drawnAt = 0;
  private refreshedAt = -Infinity;
  private frameMs = 1000 / 60;

  /** Aborting `signal` removes its DOM listeners. */
  constructor(
    private readonly welcome: Welcome,
    signal: AbortSignal,
  ) {
    this.palette = new Palette(welcome);
    this.viewport = new Viewport(welcome, this.palette, signal);
    showTitle(welcome.game, welcome.room);
    showLayers(welcome.layers, this.palette);
  }

  /** Queues an event until a frame reaches its tick. */
  queueEvent(event: GameEvent): void {
    if (this.queue.push(event) > MAX_QUEUED_EVENTS) this.flushEvents(Infinity);
  }

  /** Shows a predicted event at once, since what it is about is drawn in the present. */
  foreseeEvent(event: GameEvent): void {
    if (isCollision(event)) this.viewport.contacts.foresee(event, this.drawnTick);
  }

  cancelEvent(event: GameEvent): void {
    if (isCollision(event)) this.viewport.contacts.withdraw(event);
  }

  /** Discards all events so far. Call it after a seek. */
  clearEvents(): void {
    this.queue = [];
    this.log.clear();
    this.viewport.contacts.clear();
  }

  /** `stats` are shown in the header, beside the tick, entity count and frame rate. */
  draw(frame: Frame, now: number, stats: Record<string, string> = {}): void {
    const elapsedMs = Math.min(1000, now - this.drawnAt);
    if (this.drawnAt > 0) this.frameMs += (elapsedMs - this.frameMs) * 0.05;
    this.drawnAt = now;
    this.drawnTick = frame.tick;
    this.state = frame.state;
    this.flushEvents(frame.tick);
    this.viewport.draw(frame, elapsedMs);
    if (now - this.refreshedAt < PANEL_REFRESH_MS) return;
    this.refreshedAt = now;
    this.showPanels(frame);
    const fps = Math.round(1000 / this.frameMs);
    showStats({ tick: Math.floor(frame.tick), entities: frame.bodies.length, ...stats, fps });
  }

  private flushEvents(tick: number): void {
    const early = this.queue.findIndex((event) => event.tick > tick);
    for (const event of this.queue.splice(0, early < 0 ? Infinity : early)) {
      if (isCollision(event)) this.viewport.contacts.add(event);
      this.log.add(event, this.state);
    }
  }

  private showPanels({ state, bodies, own }: Frame): void {
    const { welcome, viewport } = this;
    showScores(state, welcome.player);
    showBanner(state, welcome);
    if (!byId("events").hidden) this.log.render();
    if (byId("inspector").hidden) return;
    const shown = bodies.find(({ key }) => key === viewport.selected) ?? own;
    const touching = viewport.contacts
      .touching(shown?.entity.id ?? 0)
      .map((id) => entityName(state.entities.get(id) ?? { id }));
    showEntity(shown, touching, welcome, this.palette);
    showMatch(state, welcome);
  }
}

/** Calls `draw` before each frame that the browser paints. */
export function startRenderLoop(draw: (now: number) => void): void {
  requestAnimationFrame(function next() {
    requestAnimationFrame(next);
    draw(performance.now());
  });
}
