/** `daybook`: every command and read, for a program of your own. */

export { connect, type ConnectOptions, type Daybook, type Running } from './library/connect.js';
export type { BankClient, CallOptions, CommandOptions } from './library/methods.js';
export { InvalidInput, Refusal, Unavailable } from './values/errors.js';
