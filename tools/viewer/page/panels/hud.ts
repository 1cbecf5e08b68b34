// The HUD: the scoreboard, and a banner for the match's message or for a paused match.

import { isSimulating, type Player, type State, type Welcome } from "tickbox-client";
import { html, byId, patchChildren, swatch } from "../common/dom.js";
import { playerColor } from "../common/palette.js";
import { formatFields, formatValue, playerName } from "../common/format.js";

const MAX_PLAYERS_SHOWN = 12;

function entry(
  title: (Node | string)[],
  { score, team, vars }: Partial<Player>,
  disconnected = false,
) {
  const points = html("span", { class: "score" }, formatValue(score ?? 0));
  return html(
    "div",
    { class: disconnected ? "card disconnected" : "card" },
    html("div", { class: "row" }, ...title, points),
    html("div", { class: "vars" }, formatFields({ ...(team && { team }), ...vars })),
  );
}

/** `own` is the id of the page's player. */
export function showScores(state: State, own: number | null): void {
  const { players, match } = state;
  const ranked = [...players]
    .sort((a, b) => b.score - a.score || a.id - b.id)
    .filter((player, rank) => rank < MAX_PLAYERS_SHOWN || player.id === own)
    .map((player) => {
      const name = html("span", { class: "name" }, playerName(player));
      const title = [swatch(playerColor(player, state)), name];
      if (player.id === own) title.push(html("span", { class: "muted" }, "you"));
      return entry(title, player, player.connected === false);
    });
  const vars = Object.fromEntries(Object.entries(match.vars).filter(([key]) => key !== "message"));
  const worthShowing = match.score !== 0 || Object.keys(vars).length > 0;
  const total = entry([html("span", { class: "muted" }, "Match")], { score: match.score, vars });
  patchChildren(byId("scores"), ...ranked, worthShowing && total);
}

export function showBanner(state: State, welcome: Welcome): void {
  const { state: name = "", vars } = state.match;
  const message = vars.message ? formatValue(vars.message) : "";
  const paused = !isSimulating(welcome, state);
  const banner = byId("banner");
  banner.hidden = !paused && !message;
  banner.classList.toggle("compact", !paused);
  patchChildren(
    banner,
    html("h1", {}, message || name.replaceAll("_", " ")),
    paused && welcome.viewer?.help !== undefined && html("p", {}, welcome.viewer.help),
  );
  patchChildren(byId("match-state"), name);
}
