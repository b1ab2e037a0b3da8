/** Figures, times and terms as the pages show them. Amounts stay decimal strings throughout. */

import { standingOf } from '../postgres/gates/views.js';
import type { Headline } from '../postgres/history/headlines.js';
import { counted, grouped } from '../values/wording.js';
import { Memo } from '../values/memo.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** How a gate's title ends if its change lies ahead. That is in UTC, and pages show the bank's own time. */
const FROM_INSTANT = / from (\d{4}-[\d-]+T[\d:.]+Z)$/;

/** From an ISO day. */
function date(day: string): string {
  return `${Number(day.slice(8, 10))} ${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;
}

function money(amount: string): string {
  return grouped(amount).replace('-', '−');
}

function signed(amount: string): string {
  return /^-|^[0.]*$/.test(amount) ? money(amount) : `+${money(amount)}`;
}

/** With two decimals at least, so that a column of them lines up. */
function percent(rate: string | null): string {
  if (rate === null) return '';
  const [whole = '', fraction = ''] = rate.split('.');
  return `${money(whole)}.${fraction.padEnd(2, '0')}%`;
}

function words(name: string): string {
  return name.replaceAll('_', ' ');
}

/** `apply` is the step that posts interest. */
function stepName(step: string): string {
  return step === 'apply' ? 'interest' : words(step).replaceAll('.', ' ');
}

function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A value as a scenario would write it on one line. */
function term(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(term).join(', ')}]`;
  if (typeof value !== 'object') return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'none');
  if (value === null) return 'none';
  const entries = Object.entries(value).map(([key, each]) => `${key}: ${term(each)}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

function duration(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** What an event is, in a line. */
function headline({ kind, step, account, payment, publication, setting, gate }: Headline): string {
  if (kind === 'day') return 'Start of day';
  if (kind === 'lag') return 'End of a lag';
  if (publication) return `${publication.series} published at ${percent(publication.rate)}`;
  if (payment?.from === null && payment.to === null)
    return `${capital(kind)} of ${money(payment.amount)} in legs`;
  if (payment)
    return `${capital(kind)} of ${money(payment.amount)} from ${payment.from ?? 'outside'} to ${payment.to ?? 'outside'}`;
  if (setting && setting.count > 1) return counted(setting.count, 'setting');
  if (setting) return `${setting.subject || 'treasury'}: ${words(setting.key)} set to ${term(setting.value)}`;
  if (gate && ['proposal', 'decision'].includes(kind))
    return `${capital(kind)}: ${gate.title.replace(FROM_INSTANT, '')}`;
  return `${capital(step ? stepName(step) : words(kind))}${account ? ` of ${account}` : ''}`;
}

/** The colour of a status, an outcome or a state. Any other is plain. */
const TONES = new Map(
  Object.entries({
    good: ['open', 'done', 'succeeded', 'effective', 'completed'],
    busy: ['pending', 'upcoming', 'active', 'running'],
    warn: ['waiting', 'restricted', 'frozen', 'in_doubt', 'retry'],
    bad: ['failed', 'blocked'],
  }).flatMap(([tone, states]) => states.map((state) => [state, tone])),
);

export const WORDING = {
  capital,
  counted,
  date,
  duration,
  grouped,
  headline,
  money,
  percent,
  signed,
  standingOf,
  stepName,
  term,
  words,
  toneOf: (state: string): string => TONES.get(state) ?? 'plain',
};

const formats = new Memo<string, Intl.DateTimeFormat>();

/** For ISO instants, as clocks in a zone read. */
export function timesIn(
  timeZone: string,
): Record<'dayOf' | 'time' | 'when' | 'titled', (text: string) => string> {
  const format = formats.get(
    timeZone,
    () => new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
  );
  // Swedish writes these as ISO 8601 does.
  const local = (instant: string): string => format.format(new Date(instant));
  const when = (instant: string): string => `${date(local(instant))}, ${local(instant).slice(11)}`;
  return {
    dayOf: (instant) => local(instant).slice(0, 10),
    time: (instant) => local(instant).slice(11),
    when,
    titled: (title) =>
      title.replace(FROM_INSTANT, (whole, at: string) =>
        Number.isNaN(Date.parse(at)) ? whole : ` from ${when(at)}`,
      ),
  };
}
