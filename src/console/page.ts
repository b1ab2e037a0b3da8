/** What a page is. Routing, access and the test of every role all come from these. */

import type { z } from 'zod';
import type { Bearer } from '../http/access/tokens.js';
import type { Web } from '../http/web.js';
import type { Permission } from '../operations/roles.js';
import type { Bank } from '../postgres/bank/bank.js';
import type { Actor } from '../postgres/gates/decisions.js';
import type { Drawing } from './forms.js';
import type { Links } from './links.js';

export type Form = Readonly<Record<string, string>>;

/** A request from someone who has signed in, for a bank that their token reaches. */
export interface Visit<Asked = unknown> {
  readonly web: Web;
  readonly caller: Bearer;
  /** The caller, as gates know them. */
  readonly actor: Actor & Pick<Bearer, 'role'>;
  readonly bank: Bank;
  readonly to: Links;
  /** From the path and the query. */
  readonly asked: Asked;
}

export interface Submission<Asked = unknown> extends Visit<Asked> {
  readonly form: Form;
  /** An idempotency key, the same each time that this copy of the form is sent with these values. */
  readonly key: string;
}

export interface Action<Asked = unknown> {
  readonly permission: Permission;
  /** For the form of an operation: see `formOf`. */
  readonly drawing?: Drawing;
  /** Returns where to go next; by default, back to the page. A refusal is shown in the form. */
  run(submission: Submission<Asked>): Promise<string | void>;
  /** What `run` would do, with nothing changed. It refuses as `run` would. */
  preview?(submission: Submission<Asked>): Promise<Preview | undefined>;
}

/** The template that shows a preview within its form, and the values for it. */
export interface Preview {
  readonly part: string;
  readonly [name: string]: unknown;
}

/** What a page's template is given. */
export interface View {
  readonly title: string;
  /** How often the browser should bring the page up to date, in seconds. */
  readonly live?: number | undefined;
  readonly [name: string]: unknown;
}

export interface Download {
  /** Its ending gives the media type. */
  readonly filename: string;
  /** A workbook comes whole. */
  readonly chunks: AsyncGenerator<string> | Buffer;
}

export type Section =
  | 'overview'
  | 'events'
  | 'customers'
  | 'accounts'
  | 'products'
  | 'ledger'
  | 'inbox'
  | 'deliveries'
  | 'what-if'
  | 'risk'
  | 'fleet';

export interface Page<Asked = unknown> {
  /** Its template's, and its label in metrics and logs. */
  readonly name: string;
  /** Under the bank's. */
  readonly path: string;
  readonly section: Section;
  /** It shows other banks too, so a token for one bank is refused. */
  readonly spansBanks?: boolean;
  readonly asks?: z.ZodType<Asked>;
  read(visit: Visit<Asked>): Promise<View | Download>;
  /** A form posts to its page's own address, and names one of these in the field `do`. */
  readonly actions?: Readonly<Record<string, Action<NoInfer<Asked>>>>;
}

export function page<Asked>(definition: Page<Asked>): Page {
  return definition;
}

/** Seconds between updates, while the fleet is at work on what a page shows and while it is not. */
export const LIVE = { busy: 1, idle: 5 };

export const PAGE_SIZE = 50;
