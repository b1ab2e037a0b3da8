import { fieldsOf } from '../../core/commands/command.js';
import { MemoryBank } from '../../memory/bank.js';
import { quoteInput } from '../../memory/quotes/input.js';
import { decidedIn } from '../../memory/quotes/preview.js';
import { quote as quoteOn } from '../../memory/quotes/quote.js';
import { parsed } from '../../operations/input.js';
import { QUOTE_OPERATIONS } from '../../operations/quotes.js';
import { loadCatalogue } from '../../rules/plugins.js';
import { readScenario } from '../../scenario/read.js';
import { readValue } from '../../scenario/yaml.js';
import { readPairs } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { quoteLines } from '../layouts/quotes.js';
import { show } from '../output.js';

export async function quote(
  product: string,
  amount: string,
  pairs: readonly string[],
  options: BankOptions & { readonly opened?: string; readonly scenario?: string },
): Promise<void> {
  const { opened, scenario } = options;
  const own = readPairs(pairs, ['product', 'amount', 'opened'], readValue);
  const given = { ...own, product, amount, ...(opened !== undefined && { opened }) };
  if (scenario === undefined)
    return (await import('../send.js')).send('quote', QUOTE_OPERATIONS.quote, given, options);

  const catalogue = await loadCatalogue();
  const blueprint = await readScenario(scenario, catalogue);
  // Only its terms and rates matter, as they stand when it starts.
  const settings = blueprint.settings.filter(({ scope }) => scope !== 'account');
  const bank = new MemoryBank({ ...blueprint, settings, instances: [], commands: [] }, catalogue);
  bank.runUntil(bank.now);
  show(options, quoteOn(decidedIn(bank), parsed(quoteInput(fieldsOf(bank.config)), given)), quoteLines);
}
