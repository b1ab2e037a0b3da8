/** What an event is, in a line. */

import type { Headline } from '../../postgres/history/headlines.js';
import { counted } from '../../values/wording.js';
import { capital, percent, words, type Words } from './figures.js';
import { titleOf } from './gates.js';

/** `apply` is the step that posts interest. */
export function stepName(step: string): string {
  return step === 'apply' ? 'interest' : words(step).replaceAll('.', ' ');
}

export function headlineOf(event: Headline, said: Words): string {
  const { kind, step, account, payment, publication, setting, gate } = event;
  if (kind === 'day') return 'Start of day';
  if (kind === 'lag') return 'End of a lag';
  if (publication) return `${publication.series} published at ${percent(publication.rate)}`;
  if (payment?.from === null && payment.to === null)
    return `${capital(kind)} of ${said.sum(payment.amount)} in legs`;
  if (payment)
    return `${capital(kind)} of ${said.sum(payment.amount)} from ${payment.from ?? 'outside'} to ${payment.to ?? 'outside'}`;
  if (setting && setting.count > 1) return counted(setting.count, 'setting');
  if (setting)
    return `${setting.subject || 'treasury'}: ${words(setting.key)} set to ${said.valued(setting.key, setting.value)}`;
  if (gate && ['proposal', 'decision'].includes(kind)) return `${capital(kind)}: ${titleOf(gate, said)}`;
  return `${capital(step ? stepName(step) : words(kind))}${account ? ` of ${account}` : ''}`;
}
