import { expect } from 'chai';

export const minorUnits = (amount) => BigInt(amount.replace('.', ''));

function addTo(sums, rows) {
  for (const { ledger_account, product, debit, credit } of rows) {
    const key = `${ledger_account} ${product ?? ''}`;
    sums[key] = (sums[key] ?? 0n) + minorUnits(debit) - minorUnits(credit);
    if (sums[key] === 0n) delete sums[key];
  }
  return sums;
}

/** Each day of the journal balances, and the days so far are that day's trial balance, line for line. */
export async function expectJournalToSum(journal, trialBalanceOn) {
  expect(journal).to.not.eql([]);
  const sums = {};
  for (const day of new Set(journal.map((row) => row.day))) {
    const rows = journal.filter((row) => row.day === day);
    const net = Object.values(addTo({}, rows)).reduce((sum, each) => sum + each, 0n);
    expect(net, `the journal of ${day}`).to.equal(0n);
    expect(addTo(sums, rows), day).to.eql(addTo({}, (await trialBalanceOn(day)).lines));
  }
}
