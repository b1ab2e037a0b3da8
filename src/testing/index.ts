/** `daybook/testing`: runs products and policies through time, on the bank's own runner, with no database. */

export { Refusal } from '../rules/errors.js';
export type { TestAccount, TestPayment, TestScenario } from './scenario.js';
export { TestBank } from './test-bank.js';
export type { AccountView, PostingView, RefusalView } from './views.js';
