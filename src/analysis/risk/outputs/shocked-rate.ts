import { floored, shockAt } from '../basel.js';
import { zeroRate } from '../curve.js';
import type { Case, RiskPack } from '../pack.js';

export function shockedRate(pack: RiskPack, name: Case, years: number): number {
  const rate = zeroRate({ points: pack.curve.points }, years);
  return rate + floored(pack.floor, rate, shockAt(pack.shocks, name, years), years);
}
