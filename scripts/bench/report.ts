/** Figures as they are measured, one to a line. */

export function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}

export function times(ratio: number): string {
  return `${Number(ratio.toPrecision(3))}×`;
}

export function percent(ratio: number): string {
  return `${Math.round(ratio * 100)}%`;
}

export function duration(seconds: number): string {
  return seconds < 1 ? `${whole(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

export function heading(title: string): void {
  console.log(`\n${title}`);
}

export function figure(what: string, value: string, ...beside: string[]): void {
  console.log(`  ${what.padEnd(52)}${value.padStart(10)}   ${beside.join(', ')}`.trimEnd());
}
