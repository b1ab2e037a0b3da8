import type { CheckResult } from '../../postgres/audit/check.js';
import { verify as audit } from '../../postgres/audit/verify.js';
import type { BankOptions } from '../declare/options.js';
import { counted, grouped, show } from '../output.js';
import { withBank } from '../with-bank.js';

export function verify(options: BankOptions & { recompute?: boolean }): Promise<void> {
  return withBank(options, async (bank) => {
    const verdict = await audit(bank, options);
    const failed = verdict.checks.filter(({ ok }) => !ok).length;
    show(options, verdict, ({ ok, digest, checks }) => [
      ...checks.flatMap(linesOf),
      '',
      ok
        ? `The books of ${bank.name} verify.`
        : `The books of ${bank.name} fail ${counted(failed, 'check')}.`,
      `Digest ${digest}`,
    ]);
    if (!verdict.ok) process.exitCode = 1;
  });
}

function linesOf({ ok, claim, problems, examples, note }: CheckResult): string[] {
  const more = problems > examples.length ? [`and ${grouped(problems - examples.length)} more`] : [];
  const details = [...examples, ...more, ...(note ? [note] : [])];
  return [`${ok ? 'ok  ' : 'FAIL'}  ${claim}`, ...details.map((line) => `        ${line}`)];
}
