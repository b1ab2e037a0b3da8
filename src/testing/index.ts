/** `daybook/testing`: runs products, policies and workflows through time, on the bank's own runner, with no database. */

export { Refusal } from '../values/errors.js';
export type { TestAccount, TestInstance, TestPayment, TestScenario } from './scenario.js';
export { TestBank } from './test-bank.js';
export type { AccountView, MessageView, PostingView, QuestionView, RefusalView } from './views.js';
