import { defineProduct, post, savings } from 'daybook/rules';
import { TestBank } from 'daybook/testing';

export const feeSaver = defineProduct({
  ...savings,
  name: 'fee_saver',
  parameters: (kinds) => ({ ...savings.parameters(kinds), fee: kinds.limit.default(0n) }),
  postPosting(facts, movement) {
    // @ts-expect-error There is no such parameter.
    console.log(facts.terms.feee);
    const fee = post({ step: 'fee', amount: -facts.terms.fee, ledgerAccount: 'fee_income' });
    return [...(savings.postPosting?.(facts, movement) ?? []), ...(movement.amount < 0n ? [fee] : [])];
  },
});

export const bank = new TestBank(
  { start: '2026-01-01', products: { saver: { rules: 'fee_saver', rate: 1 } } },
  [feeSaver],
);
