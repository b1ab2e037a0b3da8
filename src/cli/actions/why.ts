import { plainStep } from '../../operations/wording/events.js';
import type { EventView } from '../../postgres/history/events.js';
import {
  explainAccount,
  type Explanation,
  type Explanations,
  type Narrowing,
} from '../../postgres/why/explanation.js';
import { InvalidInput } from '../../values/errors.js';
import { postingId } from '../../values/posting-id.js';
import { readArgument, readDay } from '../arguments.js';
import type { BankOptions } from '../declare/options.js';
import { counted, grouped, isZero, show } from '../output.js';
import { withBank, withRegistry } from '../with-bank.js';

interface Options extends BankOptions {
  readonly posting?: string;
  readonly from?: string;
  readonly to?: string;
  readonly limit: number;
  readonly whatIf?: string;
  readonly variant?: string;
}

export async function why(account: string, options: Options): Promise<void> {
  const posting = readArgument('--posting', postingId.optional(), options.posting);
  const narrowing = {
    posting,
    limit: options.limit,
    from: readDay('--from', options.from),
    to: readDay('--to', options.to),
  };
  const result = await explain(account, narrowing, options);
  if (!result) throw new InvalidInput(`There is no account ${account}. daybook accounts list shows them.`);
  if (posting !== undefined && result.postings.length === 0)
    throw new InvalidInput(`${account} has no posting ${options.posting}`);
  show(options, result, ({ postings, currency, more }) => [
    `${account}: ${more ? 'the latest ' : ''}${counted(postings.length, 'posting')}, in ${currency}`,
    ...postings.flatMap(linesOf),
    ...(more ? ['', 'For earlier postings, use --limit, --from and --to.'] : []),
  ]);
}

async function explain(
  account: string,
  narrowing: Narrowing,
  options: Options,
): Promise<Explanations | undefined> {
  const { whatIf, variant } = options;
  if (whatIf === undefined && variant === undefined)
    return withBank(options, (bank) => explainAccount(bank, account, narrowing));
  if (whatIf === undefined || variant === undefined)
    throw new InvalidInput('Give --what-if and --variant together');
  const { explainIn } = await import('../../analysis/what-if/what-if.js');
  const { whatIfNamed } = await import('./what-ifs.js');
  return withRegistry(async (banks) =>
    explainIn(await whatIfNamed(banks, whatIf), variant, account, narrowing),
  );
}

function linesOf(posting: Explanation): string[] {
  const { id, value_date, step, amount, balance } = posting;
  const details = [
    ...otherSide(posting),
    ...arithmetic(posting),
    ...correctionLines(posting),
    ...posting.rates.flatMap(rateLines),
    ...causeLines(posting),
  ];
  return [
    '',
    `${value_date}  ${step}  ${amount.startsWith('-') ? '' : '+'}${grouped(amount)}  balance ${grouped(balance)}  (posting ${id})`,
    ...details.map((line) => `  ${line}`),
  ];
}

function otherSide({
  amount,
  counterparty,
  ledger_account,
  payment,
  basis,
  interest,
}: Explanation): string[] {
  const other = counterparty ?? (ledger_account === 'cash' ? 'outside the bank' : ledger_account);
  const notes = [
    ...(interest ? [] : [`${amount.startsWith('-') ? 'to' : 'from'} ${other}`]),
    ...(payment?.reference ? [`reference "${payment.reference}"`] : []),
    ...(payment?.hold ? [`captures hold ${payment.hold}`] : []),
    ...(payment?.standing_order ? [`by standing order ${payment.standing_order}`] : []),
    ...(payment?.legs ? [`one of ${payment.legs.length} legs`] : []),
    ...(payment?.force ? ['forced'] : []),
    ...(['type', 'external_id', 'reason', 'reversed'] as const).flatMap((key) =>
      payment?.[key] ? `${key}: ${payment[key]}` : [],
    ),
    ...(payment?.reverses ? [`reverses payment ${payment.reverses}`] : []),
    ...(payment?.reversed_by ? [`reversed by ${payment.reversed_by}`] : []),
    ...Object.entries(basis ?? {}).map(([key, value]) => `${key}: ${String(value)}`),
  ];
  return notes.length > 0 ? [notes.join(', ')] : [];
}

function arithmetic({ interest }: Explanation): string[] {
  if (!interest) return [];
  const { runs, brought_forward, pruned_before, accrual, rounding } = interest;
  const earlier = pruned_before ? `from before ${pruned_before}, whose days were pruned` : 'brought forward';
  const sums = [
    ...(isZero(brought_forward) ? [] : [{ sum: brought_forward, words: earlier }]),
    ...runs.flatMap(({ from, to, days, counted_days, day_count, bands, ...whole }) =>
      (bands ?? [whole]).map(({ balance, rate, interest: sum }) => ({
        sum,
        words: `${grouped(balance)} at ${rate}% for ${counted(counted_days, 'day')} ${day_count}, ${days > 1 ? `${from} to ${to}` : from}`,
      })),
    ),
    { sum: accrual, words: `accrued, and rounded ${rounding.replace('_', ' ')}` },
  ];
  const width = Math.max(...sums.map(({ sum }) => grouped(sum).length));
  return sums.map(
    ({ sum, words }, index) =>
      `${index === sums.length - 1 ? '=' : ' '} ${grouped(sum).padStart(width)}  ${words}`,
  );
}

function correctionLines({ correction }: Explanation): string[] {
  if (!correction) return [];
  const { value_date, to, earned, would_have_earned, difference, posted, accrued } = correction;
  return [
    `from ${value_date} to ${to} it earned ${grouped(earned)}, and would have earned ${grouped(would_have_earned)}`,
    `the difference is ${grouped(difference)}: ${grouped(posted)} posted, and ${grouped(accrued)} accrued`,
  ];
}

function rateLines({ rate, chain }: Explanation['rates'][number]): string[] {
  return chain.map(({ kind, name, arithmetic: how, at, cause_id, raised_by, approval }, index) => {
    const lead = index === 0 ? `${rate}% because` : `${' '.repeat(rate.length + 2)}because`;
    const who = raised_by ? ` by ${raised_by}` : '';
    const event = cause_id === null ? '' : `event ${cause_id}${who}${checked(approval)}, `;
    const subject =
      kind === 'account'
        ? `the account's own ${name}`
        : `${kind === 'publication' ? 'series' : kind} ${name}`;
    return `${lead} ${subject}: ${how}${at === null ? '' : ` (${event}${at})`}`;
  });
}

function checked(approval: EventView['approval']): string {
  return approval ? `, approved by ${approval.by} at gate ${approval.gate}` : '';
}

function causeLines({ causes }: Explanation): string[] {
  return causes.flatMap((event, index) => {
    const child = causes[index - 1];
    const gap = child && child.parent_id !== event.id ? ['  after earlier steps'] : [];
    return [...gap, `${child ? '  after' : 'caused by'} ${describe(event)}`];
  });
}

function describe(event: EventView): string {
  const { id, kind, step, account, at, raised_by, approval, parent_id, workflow, answer } = event;
  const name = plainStep(step ?? (workflow ? `${workflow} ${kind}` : kind));
  const decided = answer ? `, ${answer.outcome} by ${answer.by}` : '';
  const what = kind === 'day' ? 'the start of day' : `${name}${account ? ` of ${account}` : ''}${decided}`;
  const who = parent_id === null && kind !== 'day' ? ` by ${raised_by}${checked(approval)}` : '';
  return `${what} (event ${id}${who}${at === null ? '' : `, ${at}`})`;
}
