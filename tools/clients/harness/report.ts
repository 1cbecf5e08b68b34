export function percentile(values: readonly number[], percent: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

/** Prints a JSON line, with its numbers rounded. */
export function report(figures: object): void {
  const round = (_: string, value: unknown) =>
    typeof value === "number" ? Number(value.toFixed(3)) : value;
  console.log(JSON.stringify(figures, round));
}
