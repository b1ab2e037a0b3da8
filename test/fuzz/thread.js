/** Feeds the parsers sound input that has been mangled. It names each input first, in case that is its last. */

import { parentPort } from 'node:worker_threads';
import fc from 'fast-check';
import { InvalidInput } from '#src/values/errors.js';
import { PARSERS } from './parsers.js';

const PIECES = [
  ...'0 1 9 00 13 29 31 60 99 0000 1599 2251 9999 99999999999999999999 e9 E+99 e-99 T Z am PM'.split(' '),
  ...'- + . , : ; / " \' ( ) [ ] { } % £ $ = # * \\ | CR DR y m d Jan ½ ² ٣ ９ − ’ ß İ 😀'.split(' '),
  ...'NaN Infinity null true __proto__ constructor date rate balance account amount'.split(' '),
  ...' ,\t,\n,\r\n,\r,\0,\u001B,\u00A0,\u200B,\u202E,\uFEFF,\uD800'.split(','),
];

const piece = fc.constantFrom(...PIECES);

/** Each gives what takes the place of a stretch of the text. */
const change = fc.oneof(
  { weight: 4, arbitrary: piece.map((text) => () => text) },
  { weight: 4, arbitrary: piece.map((text) => (stretch) => text + stretch) },
  { weight: 2, arbitrary: fc.constant(() => '') },
  { weight: 1, arbitrary: fc.constantFrom(2, 40, 20_000).map((times) => (stretch) => stretch.repeat(times)) },
  { weight: 1, arbitrary: piece.map((text) => () => text.repeat(30_000 / text.length)) },
);

const edit = fc.tuple(fc.noBias(fc.nat(9999)), fc.integer({ min: 1, max: 4 }), change);

function mangled(text, [place, length, changed]) {
  const at = place % (text.length + 1);
  return text.slice(0, at) + changed(text.slice(at, at + length)) + text.slice(at + length);
}

const ENGINE_WORDS =
  /Invalid (time|array|string|count)|call stack|Cannot (read|convert)|BigInt|\[object|undefined|NaN|Infinity|Temporal/;

const RANDOM_FOLDER = /^.*case-\w+/;

const LONGEST_LINE = 1000;

function whyUnclear(line, input) {
  const [word] = ENGINE_WORDS.exec(line.replace(RANDOM_FOLDER, '')) ?? [];
  // Some errors quote the input with its signs or spaces taken out, or in part.
  if (word && !input.includes(word.slice(0, 3))) return `says ${word}`;
  if (line.length > LONGEST_LINE) return `is ${line.length} characters long`;
  if (/[\p{Cc}\u202A-\u202E]/u.test(line)) return 'holds a character that a terminal would act on';
  return line.trim() === '' ? 'is empty' : undefined;
}

function shown(text) {
  return JSON.stringify(text.replaceAll(/(.{1,20}?)\1{30,}/gs, '$1…$1').slice(0, 600));
}

parentPort.on('message', async ({ kind, runs, seed }) => {
  const tally = { read: 0, refused: 0 };
  const attempt = async (name, read, input) => {
    parentPort.postMessage(`${name} of ${JSON.stringify(input.slice(0, 600))}`);
    try {
      await read(input);
      tally.read += 1;
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw new Error(`${name} of ${shown(input)}: ${error.stack}`);
      for (const line of error.lines) {
        const why = whyUnclear(line, input);
        if (why) throw new Error(`${name} of ${shown(input)}: the error ${why}: ${shown(line)}`);
      }
      tally.refused += 1;
    }
  };
  const failures = [];
  for (const [name, { samples, read, cost = 1 }] of Object.entries(PARSERS[kind])) {
    const input = fc
      .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }))
      .map(([sample, edits]) => edits.reduce(mangled, sample));
    const property = fc.asyncProperty(input, (text) => attempt(name, read, text));
    const { errorInstance } = await fc.check(property, { seed, numRuns: Math.ceil(runs / cost) });
    if (errorInstance) failures.push(errorInstance.message);
  }
  parentPort.postMessage({ ...tally, failure: failures.join('\n') });
});
