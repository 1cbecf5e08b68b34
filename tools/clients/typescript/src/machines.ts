import type { Machine, Welcome } from "./protocol.js";
import type { State } from "./world.js";

/** The machine and the states within it, down to the one called `current`. */
export function activeStates(machine: Machine, current: string | undefined): Machine[] {
  for (const child of machine.states ?? []) {
    const below = child.name === current ? [child] : activeStates(child, current);
    if (below.length > 0) return [machine, ...below];
  }
  return [];
}

/** False while the match is in a state, such as a menu, in which nothing moves. */
export function isSimulating(welcome: Welcome, { match }: State): boolean {
  const machine = welcome.machines[welcome.match_machine ?? -1];
  return !machine || (activeStates(machine, match.state).at(-1) ?? machine).simulate !== false;
}
