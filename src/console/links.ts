/** Where each page is. */

export const CONSOLE_PATH = '/console';

export const SIGN_IN_PATH = `${CONSOLE_PATH}/sign-in`;

type Query = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each): [string, string] => [name, String(each)]),
  );
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs).toString()}`;
}

export class Links {
  readonly overview: string;

  constructor(bank: string) {
    this.overview = `${CONSOLE_PATH}/banks/${encodeURIComponent(bank)}`;
  }

  page(path: string, query?: Query): string {
    return withQuery(`${this.overview}/${path}`, query);
  }

  /** The id is not in the path, where a browser would take an account named `..` for a step up. */
  account(id: string, query?: Query): string {
    return this.page('account', { id, ...query });
  }

  customer(id: string): string {
    return this.page('customer', { id });
  }

  product(name: string): string {
    return this.page(`products/${encodeURIComponent(name)}`);
  }

  posting(id: number): string {
    return this.page(`postings/${id}`);
  }

  event(id: number): string {
    return this.page(`events/${id}`);
  }

  hold(id: number): string {
    return this.page(`holds/${id}`);
  }

  ledgerAccount(name: string, query?: Query): string {
    return this.page('ledger/account', { name, ...query });
  }

  gate(id: number): string {
    return this.page(`gates/${id}`);
  }
}

/** Where to go after signing in: what was asked for if that is one of the console's pages, and else its first. */
export function pageOrFirst(asked: unknown): string {
  const base = 'http://console.invalid';
  if (typeof asked !== 'string' || !URL.canParse(asked, base)) return CONSOLE_PATH;
  const { origin, pathname, search } = new URL(asked, base);
  return origin === base && pathname.startsWith(`${CONSOLE_PATH}/`) ? pathname + search : CONSOLE_PATH;
}
