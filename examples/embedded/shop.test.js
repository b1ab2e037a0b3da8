import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { connect } from 'daybook';
import { freshDatabase, queryOnce } from '../../test/support/database.js';

describe('the embedded shop', () => {
  let database, child, url, daybook, bank;

  before(async () => {
    database = await freshDatabase();
    child = spawn(process.execPath, [fileURLToPath(new URL('main.js', import.meta.url))], {
      env: { ...process.env, DATABASE_URL: database.url, PORT: '0', LOG_LEVEL: 'error' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    url = String(await once(child.stdout, 'data')).trim();
    daybook = await connect(database.url, { by: 'auditor', role: 'viewer' });
    bank = await daybook.bank();
  });

  after(async () => {
    child.kill('SIGKILL');
    await daybook.close();
    await database.drop();
  });

  async function order(seat) {
    const { status } = await fetch(`${url}/orders`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ seat, wallet: 'customer-1' }),
    });
    const { balance } = await bank.getAccount({ account: 'customer-1' });
    const seats = await queryOnce(database.url, 'select seat from orders order by seat');
    return [status, balance, seats.map((row) => row.seat).join()];
  }

  it('keeps an order and its payment together, or neither', async () => {
    expect(await order('A1')).to.eql([201, '30.00', 'A1']);
    expect(await order('A1')).to.eql([409, '30.00', 'A1']);
    expect(await order('A2')).to.eql([201, '10.00', 'A1,A2']);
    expect(await order('A3')).to.eql([422, '10.00', 'A1,A2']);
    expect((await bank.verify()).ok).to.equal(true);
  });

  it('serves the API under its own path, behind tokens', async () => {
    expect((await fetch(`${url}/bank/healthz`)).status).to.equal(200);
    expect((await fetch(`${url}/bank/v1/banks`)).status).to.equal(401);
  });

  it('ends by itself once it has closed', async () => {
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).to.eql([0, null]);
  });
});
