/** An account's rules threw, asked for the impossible, or are not in this build. It blocks the account. */
export class Fault extends Error {
  readonly account: string;

  constructor(account: string, reason: string) {
    super(reason);
    this.account = account;
  }
}

/** The core asked its store for something that must be read first. The work is undone, to be done again. */
export class NotLoaded extends Error {
  /** Reads it. */
  readonly load: () => Promise<void>;

  constructor(what: string, load: () => Promise<void>) {
    super(`${what} has not been read`);
    this.load = load;
  }
}
