import { z } from 'zod';
import { currencyOf } from '../values/money/amount.js';
import { InvalidInput, reasonOf, wordProblem } from '../values/errors.js';
import { RESERVED_FIELDS } from './action.js';
import { guarded } from './guard.js';
import { kindsFor } from './kinds.js';
import { passThrough } from './policies/pass-through.js';
import { tracking } from './policies/tracking.js';
import type { Policy } from './policy.js';
import { versionName, type Product } from './product.js';
import { current } from './products/current.js';
import { excess } from './products/excess.js';
import { loan } from './products/loan.js';
import { notice } from './products/notice.js';
import { savings } from './products/savings.js';
import { swap } from './products/swap.js';
import { termDeposit } from './products/term-deposit.js';
import type { Workflow } from './workflow.js';
import { dormancy } from './workflows/dormancy.js';
import { kyc } from './workflows/kyc.js';
import { lending } from './workflows/lending.js';
import { promotion } from './workflows/promotion.js';

interface DefinitionOf {
  product: Product;
  policy: Policy;
  workflow: Workflow;
}

export type Kind = keyof DefinitionOf;

export type Definition = DefinitionOf[Kind];

/** Only a what-if names these, so they are in no list of choices. */
const OF_WHAT_IFS: readonly Definition[] = [excess, passThrough];

export const BUILT_IN: readonly Definition[] = [
  savings,
  current,
  notice,
  termDeposit,
  loan,
  swap,
  tracking,
  kyc,
  lending,
  dormancy,
  promotion,
];

export function isBuiltIn(definition: Definition | undefined): boolean {
  return BUILT_IN.includes(definition as Definition) || OF_WHAT_IFS.includes(definition as Definition);
}

const rule = z.custom((value) => typeof value === 'function', 'must be a function');
const schema = z.custom<z.ZodType>((value) => value instanceof z.ZodType, 'must be a zod schema');
const snakeCase = z.string().regex(/^[a-z][a-z0-9_]{0,62}$/, 'must be snake_case');

const common = {
  kind: z.string(),
  name: snakeCase,
  version: z.int().positive(),
  parameters: rule,
  check: rule.optional(),
};

/** Strict, since a misspelt rule would otherwise never be called and nobody would know. */
const FORMS: Record<Kind, z.ZodType> = {
  product: z.strictObject({
    ...common,
    state: schema.refine((state) => state.safeParse({}).success, 'must parse {}').optional(),
    link: z.enum(['collects', 'pays', 'none']).optional(),
    holds: z.boolean().optional(),
    accountOnly: z.array(z.string()).optional(),
    inPlaceOf: z.record(z.string(), z.string()).optional(),
    checkLink: rule.optional(),
    checkSetting: rule.optional(),
    checkChange: rule.optional(),
    preAdjustment: rule.optional(),
    linkChange: rule.optional(),
    succeed: rule.optional(),
    open: rule.optional(),
    prePosting: rule.optional(),
    postPosting: rule.optional(),
    day: rule.refine(
      (day) => rule.optional().safeParse((day as Product['day'] | undefined)?.quiet).success,
      'its quiet must be a function',
    ),
    parameterChange: rule.optional(),
    resume: rule.optional(),
    unpaidFee: rule.optional(),
    closeCycle: rule.optional(),
    changeVersion: rule.optional(),
    close: rule.optional(),
    leave: rule.optional(),
    dealEnds: rule.optional(),
    renew: rule.optional(),
    newBusiness: rule.optional(),
    particulars: rule.optional(),
    repricing: rule.optional(),
    actions: z
      .record(snakeCase, z.strictObject({ summary: z.string().min(1), input: rule.optional(), run: rule }))
      .optional(),
  }),
  policy: z.strictObject({ ...common, sources: rule, rate: rule, describe: rule.optional() }),
  workflow: z.strictObject({
    ...common,
    yesOrNo: z.boolean().optional(),
    unchecked: rule.optional(),
    start: rule,
    resume: rule.optional(),
    cancel: rule.optional(),
  }),
};

const PARAMETERS = z.record(
  snakeCase.refine((key) => key !== 'rules' && !(key in {})),
  schema,
  { error: ({ code }) => (code === 'invalid_key' ? 'is reserved, or not snake_case' : undefined) },
);

/** What stands beside a workflow's own input, in a command or a scenario's row. */
const INSTANCE_KEYS = ['workflow', 'account', 'at'];

/** The rules that this process can run: the built-in ones and its plugins'. */
export class Catalogue {
  readonly hasPlugins: boolean;
  readonly #versions: { [K in Kind]: Map<string, DefinitionOf[K]> } = {
    product: new Map(),
    policy: new Map(),
    workflow: new Map(),
  };
  /** An account's product is looked up for each rule that is asked. */
  #latest: { readonly rules: string; readonly product?: Product | undefined } = {
    rules: '',
    product: undefined,
  };

  constructor(extra: readonly Definition[] = []) {
    this.hasPlugins = extra.length > 0;
    for (const definition of [...BUILT_IN, ...OF_WHAT_IFS, ...extra]) {
      checkForm(definition);
      this.#add(
        definition.kind,
        isBuiltIn(definition) ? definition : guarded(definition, versionName(definition)),
      );
    }
  }

  /** By the version's name, such as `savings@1`. */
  product(rules: string): Product | undefined {
    if (this.#latest.rules !== rules) this.#latest = { rules, product: this.#versions.product.get(rules) };
    return this.#latest.product;
  }

  policy(rules: string): Policy | undefined {
    return this.#versions.policy.get(rules);
  }

  workflow(version: string): Workflow | undefined {
    return this.#versions.workflow.get(version);
  }

  /** The name of the version that `name` means: itself, or the newest where it gives none. */
  pin(name: string, kind: Kind = 'product'): string | undefined {
    const versions = this.#versions[kind];
    if (versions.has(name)) return name;
    const named = [...versions.values()].filter((each) => each.name === name);
    const [newest] = named.sort((a, b) => b.version - a.version);
    return newest && versionName(newest);
  }

  /** The name of every version of a kind. */
  names(kind: Kind): string[] {
    const versions = [...this.#versions[kind]].filter(([, each]) => !OF_WHAT_IFS.includes(each));
    return versions.map(([name]) => name).sort();
  }

  /** Every version of a kind, in the order of their names. */
  all<K extends Kind>(kind: K): DefinitionOf[K][] {
    return this.names(kind).flatMap((name) => this.#versions[kind].get(name) ?? []);
  }

  #add<K extends Kind>(kind: K, definition: DefinitionOf[K]): void {
    const name = versionName(definition);
    if (this.#versions[kind].has(name)) throw new InvalidInput(`the ${kind} ${name} is defined twice`);
    this.#versions[kind].set(name, definition);
  }
}

/** Whether a value claims to be a definition. The catalogue checks the rest. */
export function isDefinition(value: unknown): value is Definition {
  return (
    typeof value === 'object' && value !== null && 'kind' in value && Object.hasOwn(FORMS, String(value.kind))
  );
}

function checkForm(definition: unknown): void {
  if (!isDefinition(definition))
    throw new InvalidInput('rules must come from defineProduct, definePolicy or defineWorkflow');
  const place = `the ${definition.kind} ${versionName(definition)}`;
  const { error } = FORMS[definition.kind].safeParse(definition);
  const lines = error
    ? error.issues.map(wordProblem)
    : [...parameterProblems(definition), ...actionProblems(definition)];
  if (lines.length > 0) throw new InvalidInput(...lines.map((line) => `${place}: ${line}`));
}

function actionProblems(definition: Definition): readonly string[] {
  const actions = definition.kind === 'product' ? (definition.actions ?? {}) : {};
  return Object.entries(actions).flatMap(([name, action]) =>
    fieldProblems(`actions.${name}.input`, (kinds) => action.input?.(kinds) ?? {}, RESERVED_FIELDS),
  );
}

function parameterProblems(definition: Definition): readonly string[] {
  const reserved = definition.kind === 'workflow' ? INSTANCE_KEYS : [];
  return fieldProblems('parameters', (kinds) => definition.parameters(kinds), reserved);
}

function fieldProblems(
  place: string,
  declare: Product['parameters'],
  reserved: readonly string[],
): readonly string[] {
  try {
    const shape = declare(kindsFor(currencyOf('GBP')));
    const taken = reserved.find((key) => Object.hasOwn(shape, key));
    if (taken) return [`${place}: ${taken}: is reserved`];
    const { error } = PARAMETERS.safeParse(shape);
    return error ? error.issues.map((issue) => `${place}: ${wordProblem(issue)}`) : [];
  } catch (error) {
    return [`${place}: ${reasonOf(error)}`];
  }
}
