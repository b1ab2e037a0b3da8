import type { Intent } from '../../rules/intents.js';

type Kind = Intent['kind'];

/** All that the pass and the cascade can commit in one account's transaction, with no other lock. */
const OWN_ACCOUNT: Kind[] = ['accrue', 'post', 'post_interest', 'keep', 'arrears', 'continue', 'cancel'];

const IN_SEQUENCE: Kind[] = [...OWN_ACCOUNT, 'transfer', 'set', 'send', 'close', 'announce'];

/** The intents that each of a product's rules may return. */
export const ALLOWED = {
  day: new Set(OWN_ACCOUNT),
  parameterChange: new Set(OWN_ACCOUNT),
  closeCycle: new Set(OWN_ACCOUNT),
  changeVersion: new Set(OWN_ACCOUNT),
  open: new Set<Kind>([...IN_SEQUENCE, 'refuse']),
  prePosting: new Set<Kind>([...OWN_ACCOUNT, 'refuse', 'defer']),
  postPosting: new Set<Kind>([...IN_SEQUENCE, 'note']),
  preAdjustment: new Set<Kind>(['refuse']),
  unpaidFee: new Set<Kind>(),
  linkChange: new Set(IN_SEQUENCE),
  succeed: new Set(OWN_ACCOUNT),
  resume: new Set<Kind>([...IN_SEQUENCE, 'fail_payment', 'postpone']),
  close: new Set<Kind>([...IN_SEQUENCE, 'refuse']),
  action: new Set<Kind>([...IN_SEQUENCE, 'refuse']),
  instruction: new Set(IN_SEQUENCE),
};

export type Hook = keyof typeof ALLOWED;

const ON_ACCOUNT: Kind[] = ['post', 'transfer', 'set', 'status', 'close'];

const IN_STEP: Kind[] = [...ON_ACCOUNT, 'open', 'continue', 'cancel', 'ask', 'send', 'call', 'verified'];

/** The intents that each of a workflow's rules may return. */
export const ALLOWED_IN_WORKFLOW = {
  start: new Set<Kind>([...IN_STEP, 'refuse']),
  resume: new Set(IN_STEP),
  cancel: new Set<Kind>([...ON_ACCOUNT, 'send']),
};
