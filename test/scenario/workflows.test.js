import { expect } from 'chai';
import { readScenario } from '#src/scenario/read.js';
import { catalogue, expectErrors, save } from '../support/scenario-files.js';

const read = (scenario, files) => readScenario(save(scenario, files), catalogue);

const LENDING = { at: '2026-01-02', workflow: 'lending', account: '007', product: 'loan', amount: '1200.50' };

describe("a scenario's workflows and staff", () => {
  it('read the same from a file, where each row leaves empty what its workflow does not take', async () => {
    const csv = 'at,workflow,account,product,amount,bonus,days\n2026-01-02,Lending,007,loan,"1,200.50",,\n';
    const { instances } = await read({ workflows: 'w.csv' }, { 'w.csv': csv });
    expect(instances).to.eql((await read({ workflows: [LENDING] })).instances);
    expect(instances[0]).to.include({ workflow: 'lending@1', account: '007' });
  });

  it('name the place of each error', async () => {
    const workflows = [{ workflow: 'lend' }, { at: '2020-01-01' }, { amount: '-1' }, { days: 3 }].map(
      (change) => ({ ...LENDING, ...change }),
    );
    await expectErrors(
      read({ workflows, staff: [{ after: '12m' }, { after: '0 days' }, { after: '1d', approves: 101 }] }),
      '(workflows.0.workflow): "lend" is not a workflow',
      '(workflows.1.at): is before the start',
      '(workflows.2.amount): must be more than zero',
      '(workflows.3.days): is not an input of lending',
      '(staff.0.after): "12m" is not a delay',
      '(staff.1.after): "0 days" is not a delay',
      '(staff.2.approves): "101" is not a percent',
    );
  });

  it('make it another scenario when they change', async () => {
    const changes = [{}, { workflows: [LENDING] }, { staff: { after: '1d' } }, { staff: { after: '2d' } }];
    const blueprints = await Promise.all(changes.map((change) => read(change)));
    expect(new Set(blueprints.map(({ fingerprint }) => fingerprint)).size).to.equal(changes.length);
  });
});
