import { expect } from 'chai';
import { runBank } from '../support/bank.js';
import { daybook, SHOP, useWeb } from '../support/web.js';

describe('daybook workflow', () => {
  const { fleet, web } = useWeb();

  it('starts an instance that the API shows and cancels, and then lists as ended', async () => {
    const bank = await runBank(fleet.banks, SHOP);
    const api = await web.as(bank, 'maker', 'maker-2');
    const workflow = async (...words) =>
      JSON.parse((await daybook({ DATABASE_URL: fleet.url }, 'workflow', ...words, '--json')).stdout);
    const { cause_id: id } = await workflow('start', 'dormancy', 'a', 'notice_days=5', '--by', 'maker-1');
    const { body } = await api.get(`/instances/${id}`);
    expect(body).to.deep.include({ status: 'running', started_by: 'maker-1', input: { notice_days: '5' } });
    expect((await api.post(`/instances/${id}/cancellation`, {})).status).to.equal(201);
    expect((await api.post('/instances', { workflow: 'dormancy', account: 'b' })).status).to.equal(201);
    const { data } = await workflow('list');
    expect(data.map(({ account, status }) => `${account} ${status}`)).to.eql(['b running', 'a ended']);
    expect((await api.get('/instances?running=true')).body.data).to.eql(data.slice(0, 1));
    expect((await api.get('/instances?running=false')).body.data).to.eql(data.slice(1));
  });
});
