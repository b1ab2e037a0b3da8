/** The variants whose income a pack gives: today's rates held, and each of the six shocks. */

import type { Changes } from '../fork/changes.js';
import { underShock } from '../fork/shock.js';
import type { Snapshot } from '../projection/snapshot.js';
import { floored, shockAt } from './basel.js';
import { zeroRate } from './curve.js';
import { CASES, type Case } from './pack.js';
import { leavingIn, productsWhere, type RiskSpec } from './spec.js';
import { OVERNIGHT, type Survey } from './survey.js';

export function variantsOf(
  snapshot: Snapshot,
  spec: RiskSpec,
  survey: Survey,
): { readonly name: Case; readonly changes: Changes }[] {
  const { curve, sizes, floor, treasury } = spec;
  const hasBalance = ([product]: readonly [string, unknown]): boolean =>
    survey.products.some((each) => each.product === product);
  return CASES.map((name) => {
    const behaviour = [...spec.behaviour].filter(hasBalance).map(([product, { retention }]) => {
      const [prepayment, attrition] = [
        leavingIn(spec, product, 'prepayment', name),
        leavingIn(spec, product, 'attrition', name),
      ];
      return [product, { prepayment, attrition, retention }] as const;
    });
    const changes = underShock(
      snapshot,
      {
        tenors: Object.fromEntries(survey.tenors),
        passThrough: Object.fromEntries([...spec.passThrough].filter(hasBalance)),
        behaviour: Object.fromEntries(behaviour),
        neverReprices: productsWhere(spec, ({ reprices }) => reprices === 'never'),
      },
      (tenor) => {
        const years = Math.max(tenor, OVERNIGHT);
        return floored(floor, zeroRate(curve, years), shockAt(sizes, name, years), years);
      },
    );
    const definitions = { ...changes.definitions, treasury: treasury ?? changes.definitions.treasury };
    return { name, changes: { ...changes, definitions, paymentsPerDay: 0 } };
  });
}
