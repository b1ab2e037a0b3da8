/** Figures, times and terms as people read them, on a page or a terminal. Amounts stay decimal strings throughout. */

import { Temporal } from 'temporal-polyfill';
import { isValues, type Json, type Values } from '../../values/json.js';
import { Memo } from '../../values/memo.js';
import { counted, grouped } from '../../values/wording.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

const DECIMAL = /^-?\d+(?:\.\d+)?$/;

/** A day or a UTC instant that stands as a word of its own, and so is no part of a name. */
const DAY_OR_INSTANT = /(?<![\w-])\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d(T\d\d:\d\d:\d\d(?:\.\d+)?Z)?(?![\w-])/g;

/** From an ISO day. */
export function date(day: string): string {
  return `${Number(day.slice(8, 10))} ${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;
}

export function money(amount: string): string {
  return grouped(amount).replace('-', '−');
}

export function signed(amount: string): string {
  return /^-|^[0.]*$/.test(amount) ? money(amount) : `+${money(amount)}`;
}

/** With two decimals at least, so that a column of them lines up. */
export function percent(rate: string | null): string {
  if (rate === null) return '';
  const [whole = '', fraction = ''] = rate.split('.');
  return `${money(whole)}.${fraction.padEnd(2, '0')}%`;
}

export function words(name: string): string {
  return name.replaceAll('_', ' ');
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function duration(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** A value as a scenario would write it on one line. */
export function term(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(term).join(', ')}]`;
  if (typeof value !== 'object') return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'none');
  if (value === null) return 'none';
  const entries = Object.entries(value).map(([key, each]) => `${key}: ${term(each)}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

/** A value does not say what it measures, so its key must. Any other figure is shown as it was given. */
const RATE_KEY = /(?:^|_)(?:rate|floor|cap)$/;
const AMOUNT_KEY = /(?:^|_)(?:amount|accrued|balance|arrears|instalment|held|fee|limit|payable|written_off)$/;

/** What a freeze stops. */
export function freezeWords({ debits_only, legal }: { debits_only: boolean; legal: boolean }): string {
  return `${legal ? 'legal, ' : ''}no money ${debits_only ? 'out' : 'in or out'}`;
}

/** Such as `60% of base + 1.5 points, at least 0.00%`. */
function tracking({ tracks, share, spread, floor, cap, ...rest }: Values): string {
  const points = term(spread ?? 0);
  const size = points.replace(/^[-+]/, '');
  const margin = `${points.startsWith('-') ? '−' : '+'} ${size} point${size === '1' ? '' : 's'}`;
  const followed = `${share === undefined ? '' : `${term(share)}% of `}${term(tracks)}`;
  return [
    /[1-9]/.test(points) ? `${followed} ${margin}` : followed,
    ...(floor === undefined ? [] : [`at least ${percent(term(floor))}`]),
    ...(cap === undefined ? [] : [`at most ${percent(term(cap))}`]),
    ...Object.entries(rest).map(([key, each]) =>
      key.endsWith('_days')
        ? `${words(key.slice(0, -5))} ${counted(Number(each), 'day')}`
        : `${words(key)} ${term(each)}`,
    ),
  ].join(', ');
}

/** Whatever has a currency and a time zone, as a bank does. */
export interface Place {
  readonly currency: { readonly code: string; readonly decimals?: number };
  readonly calendar: { readonly timeZone: string };
}

/** What is worded differently from one bank to another. Instants are ISO text. */
export interface Words {
  /** The ISO day on which an instant falls. */
  readonly dayOf: (instant: string) => string;
  readonly time: (instant: string) => string;
  readonly when: (instant: string) => string;
  /** An amount with its currency. */
  readonly sum: (amount: string) => string;
  /** The value of a parameter, a field or a figure, by its key. */
  readonly valued: (key: string, value: unknown) => string;
  /** A message of the engine's, with its days and instants as the bank's clocks read. */
  readonly plainly: (text: string) => string;
}

const formats = new Memo<string, Intl.DateTimeFormat>();

/** Swedish writes these as ISO 8601 does. */
function localTime(instant: string, timeZone: string): string {
  const make = (): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  return formats.get(timeZone, make).format(new Date(instant));
}

/** For a file: ISO 8601 as the zone's clocks read, with its offset. */
export function localIso(instant: string, timeZone: string): string {
  return Temporal.Instant.from(instant).toString({ timeZone, smallestUnit: 'second' });
}

export function whenIn(instant: string, timeZone: string): string {
  const local = localTime(instant, timeZone);
  return `${date(local)}, ${local.slice(11, 16)}`;
}

/** An amount as it was typed may lack them. */
function withDecimals(amount: string, decimals = 0): string {
  const [whole, fraction = ''] = amount.split('.');
  return decimals === 0 ? amount : `${whole}.${fraction.padEnd(decimals, '0')}`;
}

/** With no bank, times are in UTC. */
export function wordsIn(place?: Place): Words {
  const timeZone = place?.calendar.timeZone ?? 'UTC';
  const when = (instant: string): string => whenIn(instant, timeZone);
  const sum = (amount: string): string => `${money(amount)} ${place?.currency.code ?? ''}`.trim();
  const plainly = (text: string): string =>
    text.replaceAll(DAY_OR_INSTANT, (found, time?: string) => {
      if (Number.isNaN(Date.parse(found))) return found;
      return time ? when(found) : date(found);
    });

  function valued(key: string, given: unknown): string {
    const value = given as Json;
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (Array.isArray(value)) return value.map((each) => valued(key, each)).join('; ') || 'none';
    if (isValues(value)) {
      if ('tracks' in value) return tracking(value);
      const parts = Object.entries(value).map(([name, each]) => `${words(name)} ${valued(name, each)}`);
      return parts.join(', ').replaceAll(/ $| (?=,)/g, '');
    }
    const text = term(value);
    if (key === 'freeze' && /^(?:ordinary|legal|(?:legal_)?debits_only)$/.test(text))
      return freezeWords({ debits_only: text.endsWith('debits_only'), legal: text.startsWith('legal') });
    if (!DECIMAL.test(text))
      return /(?:date|_at|until|matures|due|failure|first|opened|_payment)$/.test(key) ? plainly(text) : text;
    if (RATE_KEY.test(key)) return percent(text);
    if (key === 'instalment' && Number(text) === 0) return 'nothing at its next date';
    return AMOUNT_KEY.test(key) ? sum(withDecimals(text, place?.currency.decimals)) : text;
  }

  return {
    dayOf: (instant) => localTime(instant, timeZone).slice(0, 10),
    time: (instant) => localTime(instant, timeZone).slice(11, 16),
    when,
    sum,
    valued,
    plainly,
  };
}
