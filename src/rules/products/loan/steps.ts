/** The steps that a whole book of loans takes every month. Each one's text is made once. */

import { Memo } from '../../../values/memo.js';

export const instalmentStep = numbered('instalment');
export const interestStep = numbered('interest');

function numbered(name: string): (number: number | string) => string {
  const steps = new Memo<number | string, string>(10_000);
  const make = (number: number | string): string => [name, number].join('.');
  return (number) => steps.get(number, make);
}
