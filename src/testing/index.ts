/** `daybook/testing`: runs products, policies and workflows through time, on the bank's own core, with no database. */

export type { Income } from '../core/ledger/income.js';
export { InvalidInput, Refusal } from '../values/errors.js';
export type { TestAccount, TestInstance, TestPayment, TestScenario, TestSetting } from './scenario.js';
export { checkPromises } from './promises.js';
export { TestBank } from './test-bank.js';
export type {
  AccountView,
  CustomerView,
  MessageView,
  PostingView,
  QuestionView,
  RefusalView,
} from './views.js';
