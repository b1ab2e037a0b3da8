/** Runs the shop and its bank in one process, on the database in DATABASE_URL.  */

import { connect } from 'daybook';
import pg from 'pg';
import { SCENARIO, shop } from './shop.js';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const daybook = await connect(pool, { by: 'shop' });
await daybook.startWorker();
await daybook.startCoordinator();

const bank = await daybook.createBank(SCENARIO);
await daybook.untilAtRest(bank);

const server = (await shop(pool, daybook, bank)).listen(process.env.PORT ?? 3000, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);

process.once('SIGTERM', stop).once('SIGINT', stop);

function stop() {
  server.close(() => void daybook.close().then(() => pool.end()));
}
