import type { TileChange } from "./protocol.js";

/** The cells of one layer that rules have changed. */
export interface ChangedLayer {
  readonly map: string;
  readonly layer: string;
  /** By row, then by column: the cell's gid, or 0 if it is now empty. */
  readonly rows: ReadonlyMap<number, ReadonlyMap<number, number>>;
}

/** Copies only the layers and rows that change. */
export function withTiles(
  old: readonly ChangedLayer[],
  changes: readonly TileChange[] = [],
): readonly ChangedLayer[] {
  let layers = old;
  for (const { map, layer, cells } of changes) {
    const before = layers.find((known) => known.map === map && known.layer === layer);
    const rows = new Map(before?.rows);
    const copied = new Map<number, Map<number, number>>();
    for (const [column, row, length, gid] of cells) {
      const gids = copied.get(row) ?? new Map(rows.get(row));
      for (let i = 0; i < length; ++i) gids.set(column + i, gid);
      copied.set(row, gids);
      rows.set(row, gids);
    }
    layers = [...layers.filter((known) => known !== before), { map, layer, rows }];
  }
  return layers;
}
