import { connect, Refusal } from 'daybook';
import express from 'express';
import pg from 'pg';

const pool = new pg.Pool();
const daybook = await connect(pool, { by: 'app' });
const bank = await daybook.bank('shop');
express().use('/bank', daybook.httpHandler());

await bank.openAccount({ account: 'a', product: 'saver', rate: '2.5' });
await bank.set({ product: 'saver', key: 'rate', value: '3' }, { by: 'maker-1', role: 'maker' });
const balance: string = (await bank.getAccount({ account: 'a' })).balance;
const names: string[] = (await daybook.listBanks()).data.map(({ bank: name }) => name);

try {
  const paid = await bank.pay(
    { to: 'a', amount: balance },
    { key: names[0], transaction: await pool.connect() },
  );
  const id: number = 'gate' in paid ? paid.gate.id : paid.id;
  await bank.reversePayment({ payment: id });
} catch (error) {
  if (error instanceof Refusal) console.log(error.code.length);
}

// @ts-expect-error There is no such side.
await bank.pay({ too: 'a', amount: '1' });
// @ts-expect-error It may be waiting for approval.
console.log((await bank.pay({ to: 'a', amount: '1' })).amount);
// @ts-expect-error There is no such field.
console.log((await bank.getAccount({ account: 'a' })).balanse);
