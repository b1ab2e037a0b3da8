import { call, defineWorkflow, send } from '../../../src/rules/index.js';

/** No built-in workflow has a once consequence. This has one of each kind, and an ordinary draft. */
export const outreach = defineWorkflow({
  name: 'outreach',
  version: 1,
  parameters: () => ({}),
  unchecked: () => ({}),
  start: () => [
    call({ step: 'call', type: 'call', endpoint: 'once' }),
    send({ step: 'urgent', type: 'urgent', endpoint: 'once', draft: true, atOnce: true }),
    send({ step: 'letter', type: 'letter', draft: true }),
  ],
  resume: () => [],
});
