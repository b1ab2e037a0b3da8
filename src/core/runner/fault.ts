/** An account's rules threw, asked for the impossible, or are not in this build. It blocks the account. */
export class Fault extends Error {
  readonly account: string;

  constructor(account: string, reason: string) {
    super(reason);
    this.account = account;
  }
}

/** The runner asked for an account that must be read first. The attempt is undone, to be made again. */
export class NotLoaded extends Error {
  readonly account: string;

  constructor(account: string) {
    super(`${account} has not been read`);
    this.account = account;
  }
}
