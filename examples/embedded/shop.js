/** A shop with a table of its own, which takes an order and its payment in one transaction. */

import { InvalidInput, Refusal } from 'daybook';
import express from 'express';

export const SCENARIO = {
  name: 'embedded_shop',
  clock: 'wall',
  products: { wallet: { rules: 'current', rate: 0 } },
  accounts: [
    { account: 'takings', product: 'wallet' },
    { account: 'customer-1', product: 'wallet', balance: '50.00' },
  ],
};

const UNIQUE_VIOLATION = '23505';

/** `daybook` is what `connect(pool)` gave, and `bank` is one of its banks. */
export async function shop(pool, daybook, bank) {
  await pool.query('create table if not exists orders (seat text primary key, payment bigint not null)');

  async function sell({ seat, wallet }) {
    const client = await pool.connect();
    try {
      await client.query('begin');
      const price = { from: wallet, to: 'takings', amount: '20.00', reference: `Seat ${seat}` };
      const paid = await bank.pay(price, { transaction: client });
      if ('gate' in paid) throw new Refusal('needs_approval', 'The shop takes no payment that must wait');
      // If the seat has been sold, this fails, and the payment is undone with it.
      await client.query('insert into orders values ($1, $2)', [seat, paid.id]);
      await client.query('commit');
      return { seat, payment: paid.id };
    } catch (error) {
      await client.query('rollback');
      throw error;
    } finally {
      client.release();
    }
  }

  return express()
    .use('/bank', daybook.httpHandler())
    .post('/orders', express.json(), async (request, response) => {
      try {
        response.status(201).json(await sell(request.body));
      } catch (error) {
        if (error.code === UNIQUE_VIOLATION) response.status(409).json({ error: 'seat_taken' });
        else if (error instanceof Refusal) response.status(422).json({ error: error.code });
        else if (error instanceof InvalidInput) response.status(400).json({ error: error.message });
        else throw error;
      }
    });
}
