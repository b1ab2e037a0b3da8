/** How a terminal shows a product, and the actions that it declares. */

import type { ProductView } from '../../postgres/parameters/product-views.js';
import type { Values } from '../../values/json.js';
import { factLines, tableIfAny } from '../output.js';

export function productLines(view: ProductView): string[] {
  const { product, rules, terms, rates, upcoming, settings_ahead, problem } = view;
  return [
    ...factLines({ product, rules, problem }),
    ...tableIfAny(['Parameter', 'Value'], Object.entries(terms)),
    ...tableIfAny(
      ['Rate', 'From', 'Percent', 'Because'],
      [...rates.map((rate) => ({ ...rate, at: 'now' })), ...upcoming].map(({ key, at, rate, chain }) => [
        key,
        at,
        rate,
        chain[0]?.arithmetic,
      ]),
    ),
    ...tableIfAny(
      ['Setting ahead', 'From', 'Value', 'Event'],
      settings_ahead.map(({ key, at, value, cause_id }) => [key, at, value, cause_id]),
    ),
  ];
}

interface Declared {
  readonly action: string;
  readonly summary: string;
  readonly input: Readonly<Record<string, unknown>>;
}

export function actionLines({ actions }: { readonly actions: readonly Declared[] }): string[] {
  if (actions.length === 0) return ['It has no actions.'];
  return actions.flatMap(({ action, summary, input }) => {
    const fields = Object.keys((input.properties ?? {}) as Values).map((name) => `${name}=`);
    return [[action, ...fields].join(' '), `  ${summary}`];
  });
}
