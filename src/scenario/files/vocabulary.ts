/** The words that banks and core systems put in their files: names of columns, directions, statuses and codes. */

import { Memo } from '../../values/memo.js';

/** A header or a word without its case, accents, spacing or punctuation: `Linked Account` is `linked_account`. */
export function keyOf(name: string): string {
  return wordsOf(name).join('');
}

export function wordsOf(name: string): string[] {
  return (
    name
      .normalize('NFKD')
      .replaceAll(/\p{M}/gu, '')
      .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

const wordKeys = new Memo<string, string>(1000);

/** As `keyOf`, for a cell's word. One that is only a sign, such as `-`, stands for itself. */
export function wordKey(word: string): string {
  return wordKeys.get(word, () => keyOf(word) || word.trim());
}

function keys(names: string): readonly string[] {
  return names.split(',').map(wordKey);
}

export function isAmong(words: readonly string[], text: string): boolean {
  return words.includes(wordKey(text));
}

/** What files call the fields of one kind of row, besides the fields' own names. */
export interface Headers {
  /** Names that can mean nothing else, and so are read. */
  readonly usual: Readonly<Record<string, readonly string[]>>;
  /** A header whose words match may be that field, so someone must say whether it is. The first match counts. */
  readonly hints: Readonly<Record<string, RegExp>>;
}

const ACCOUNT =
  keys(`account no, account number, account num, account nbr, account id, account ref, acct, acct no,
  acct num, acct nbr, acct number, acct id, acc no, a/c no, kontonummer, numero de compte`);

const CURRENCY = keys('ccy, currency code, währung, waehrung, devise, moneda, divisa, munt');

export const ACCOUNT_HEADERS: Headers = {
  usual: {
    account: [...ACCOUNT, ...keys('loan id, loan no, loan number, loan nbr, mortgage no, mortgage number')],
    product: keys('product code, product id, product cd, prod code, prod cd, produkt, produit'),
    opened: keys(`start date, open date, opened date, opening date, date opened, opened on, open dt,
      account open date, origination date, orig date, completion date, drawdown date`),
    balance:
      keys(`current balance, curr balance, curr bal, cur bal, current bal, account balance, ledger balance,
      closing balance, outstanding balance, balance outstanding, principal balance, current principal balance,
      unpaid principal balance, current upb, upb`),
    accrued: keys('accrued interest, interest accrued, accrued int, accr int'),
    linked_account: keys('linked account no, linked account number, linked acct'),
    currency: CURRENCY,
    matures: keys('maturity, maturity date, maturity dt, mat date, mat dt, matures on'),
    term_months: keys('term in months, term mths, original term months, orig term months, loan term months'),
    repayment: keys('repay type, repayment type, repayment method, repay method'),
    fixed_until:
      keys(`deal end date, deal end, fix end date, fixed end date, fixed rate end date, fixed rate end,
      fixed rate expiry, fixed rate expiry date`),
    instalment: keys(
      'installment, monthly instalment, monthly installment, monthly payment, monthly repayment',
    ),
    arrears: keys('arrears balance, arrears amount, arrears amt, amount past due, past due amount'),
    days_past_due: keys('dpd, days in arrears, days delinquent, days overdue'),
    current_rate: keys('current interest rate, current int rate, curr rate'),
    overdraft_limit: keys('od limit, arranged overdraft'),
  },
  hints: {
    fixed_until: /\b(?:deal|fix|fixed|product|rate) .*(?:end|expir|until)|\breversion date|zinsbindung/,
    months_left:
      /^(?=.*\b(?:term|months?|mths|mos|years?|yrs|tenor)\b).*\b(?:remaining|remain|rem|residual|left|unexpired|to maturity)\b|restlaufzeit/,
    matures: /matur|\b(?:end|expiry|final|redemption) (?:date|dt)\b|fallig|echeance|laufzeitende|vencimiento/,
    opened:
      /\b(?:start|started|open|originat\w*|inception|drawdown|disburs\w*|beginn)\b|\b(?:issue|advance|orig|funding|note) (?:date|dt|d)\b|eroffnung|ouverture/,
    days_past_due: /\bdays? .*(?:due|arrears|late|delinq)|\bdpd\b/,
    arrears: /arrear|past due|overdue|ruckstand|impaye/,
    accrued: /\baccr/,
    current_rate: /\b(?:interest|int|note|pay|gross|annual) rate\b|\bcoupon\b|zinssatz|\btaux\b/,
    term_months: /\b(?:term|tenor|laufzeit|duree)\b/,
    repayment:
      /\brepay\w* (?:type|method|basis|code)|\binterest only\b|\bio (?:flag|ind)|\bamorti[sz]ation type/,
    instalment: /\binstall?ment|\b(?:monthly|regular|scheduled) (?:payment|pmt)|\bp i\b/,
    apply:
      /\b(?:interest|int|dividend|div|capitali[sz]ation) (?:(?:payment|pay|posting) )?(?:frequency|freq)\b/,
    overdraft_limit: /\b(?:overdraft|od|credit) lim/,
    name: /\b(?:name|holder|borrower)\b/,
  },
};

export const PAYMENT_HEADERS: Headers = {
  usual: {
    // A statement often has several dates. The first of these that it has is taken.
    at: keys(`date, booking date, posting date, post date, posted date, completed date, date completed, buchungstag,
      buchungsdatum, buchung, date opération, date de l'opération, date comptable, boekdatum, transaction date,
      trans date, txn date, payment date, datum, fecha, fecha operación, data, date time, timestamp, value date`),
    account: ACCOUNT,
    from: keys('from account'),
    to: keys('to account'),
    amount: keys(
      'transaction amount, txn amount, payment amount, amt, value, betrag, umsatz, montant, bedrag, importe, importo',
    ),
    debit: keys(`money out, paid out, out, debits, debit amount, amount debited, withdrawal, withdrawals,
      withdrawal amount, withdrawal amt, dr, soll, débit euros`),
    credit: keys(`money in, paid in, in, credits, credit amount, amount credited, deposit, deposits,
      deposit amount, deposit amt, cr, haben, crédit euros`),
    balance:
      keys(`running balance, running bal, balance amount, balance amt, balance after, balance after transaction, closing balance,
      account balance, ledger balance, saldo, saldo nach buchung, saldo na mutatie, solde, kontostand`),
    currency: CURRENCY,
  },
  hints: { reference: /\b(?:description|narrative|memo|details|verwendungszweck|libelle)\b/ },
};

/** For settings and workflows. */
export const DATED_HEADERS: Headers = {
  usual: {
    at: keys('date, effective date, effective from'),
    account: ACCOUNT,
    product: keys('product code'),
  },
  hints: {},
};

/** The field that a header usually stands for. */
export function usualField({ usual }: Headers, header: string): string | undefined {
  const key = keyOf(header);
  return Object.keys(usual).find((field) => usual[field]?.includes(key));
}

/** The fields that a header may stand for, likeliest first. */
export function hintedFields({ hints }: Headers, header: string): string[] {
  const words = wordsOf(header).join(' ');
  return Object.keys(hints).filter((field) => hints[field]?.test(words));
}

/** Codes that mean the same in every system, by field and then by the code's key. */
export const USUAL_CODES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  repayment: {
    repayment: 'level',
    annuity: 'level',
    capitalandinterest: 'level',
    capitalinterest: 'level',
    principalandinterest: 'level',
    interestonly: 'interest_only',
    io: 'interest_only',
  },
  apply: { annual: 'annually', yearly: 'annually', atmaturity: 'maturity', onmaturity: 'maturity' },
};

/** A column that has only these words gives a statement's direction. */
export const DEBIT_WORDS = keys('debit, dr, d, db, dbit, -');
export const CREDIT_WORDS = keys('credit, cr, c, crdt, +');

/** These often mean money going out, but not surely enough to act on. An error suggests them for `sign`. */
export const LIKELY_DEBIT_WORDS = [
  ...DEBIT_WORDS,
  ...keys(`out, money out, paid out, outgoing, outflow, withdrawal, expense, purchase, sent, soll, s, ausgang,
    belastung, lastschrift, af, debet, cargo, addebito, uscita`),
];

/** Headers, by key. Text under one of the first is for people to read, and changes no figure. */
export const DESCRIPTIVE_HEADER =
  /(?:memo|note|comment|remark|detail|description|desc|narrative|narration|particular|name|payee|merchant|reference|ref|address|verwendungszweck|libelle|omschrijving|concepto)s?$|^(?:branch|region|email|phone|sortcode|time|(?:payment|transaction)?id)$/;
export const SUFFIX_HEADER =
  /^(?:(?:account|acct|share|loan)?(?:suffix|sfx)|sub(?:account|acct)(?:no|number)?|shareid)$/;
export const PRODUCT_HEADER =
  /^(?:share|loan|account|acct|product|deposit|mortgage)(?:type|class|code|name)|^(?:program|programme|plan|scheme)/;
export const STATUS_HEADER = /status$|^(?:state|result|statut|etat|estado)$/;
export const FEE_HEADER = /(?:fee|commission|charge|gebuhr|gebuhren|frais)s?(?:amount|amt)?$/;

/** Headers that people keep beside the figures, and that never name a balance or a side of a payment. */
export const REMARK_HEADER =
  /^(?:(?:memo|note|comment|remark|detail)s?|description|narrative|category|type|status|branch|region|email|phone|sortcode|(?:payment|transaction)?id)$/;

/** The statuses of a payment that was made, of one that was not, and of an account that is off the books. */
export const MADE_WORDS =
  keys(`completed, complete, cleared, posted, booked, book, settled, success, successful,
  succeeded, paid, ok, done, executed, processed, approved, accepted, reconciled, gebucht, umsatz gebucht`);
export const UNMADE_WORDS =
  keys(`declined, reverted, reversed, failed, rejected, refused, denied, cancelled, canceled,
  void, voided, expired, pending, pdng, vorgemerkt, umsatz vorgemerkt, storniert, abgelehnt`);
export const CLOSED_WORDS = keys('closed, redeemed, paid off, fully paid, repaid, written off, charged off');

/** A line of a statement that has one of these words and no amount only states a balance. */
export const BALANCE_LABEL = /balance|forward|\b[bc]\/f|saldo|solde|kontostand/i;

/** So does one with an amount, where a cell is one of these with at most a date after it. */
const BALANCE_LABELS = {
  opening: `(?:opening|beginning|starting|start|previous|initial|prior|old) (?:ledger |statement )?bal(?:ance)?,
    (?:balance |bal )?(?:brought forward|b/fwd|b/f|b/d), balance forward, anfangssaldo, anfangsbestand, alter (?:saldo|kontostand),
    saldovortrag, ancien solde, solde (?:initial|pr[eé]c[eé]dent), beginsaldo, saldo (?:inicial|anterior|iniziale)`,
  closing: `(?:closing|ending|end|final|new) (?:ledger |statement )?bal(?:ance)?, (?:balance |bal )?(?:carried forward|c/fwd|c/f|c/d),
    endsaldo, schlusssaldo, endbestand, neuer (?:saldo|kontostand), nouveau solde, solde final, eindsaldo, saldo finale?`,
  // These may count an overdraft or pending payments, or be of another day, so they prove nothing.
  other: `(?:available|current|cleared|ledger|account|statement|daily) balance, available funds,
    balance(?= as | at | on ), kontostand, solde(?= au )`,
};

function labelOf(phrases: string): RegExp {
  const any = phrases.split(/,\s+/).join('|');
  return new RegExp(
    String.raw`^\W*(?:${any})(?:\W*$|:|\W+(?:(?:as|at|of|on|au|am|vom|per) )+\W*(?:\d|\p{L}+ \d)|\W+\d)`,
    'iu',
  );
}

export const OPENING_LABEL = labelOf(BALANCE_LABELS.opening);
export const CLOSING_LABEL = labelOf(BALANCE_LABELS.closing);
export const STATED_BALANCE_LABEL = labelOf(Object.values(BALANCE_LABELS).join(', '));

/** What a card's issuer calls the holder's payment, and a header that only a card's statement has. */
export const CARD_PAYMENT_LABEL =
  /\bthank ?you\b|\b(?:payment|pymt) rec(?:eive|')?d\b|^payments? (?:and|&) credits$/i;
export const CARD_HEADER =
  /^(?:card(?:member|holder|holdername)|merchant(?:name|category|categorycode|city)?|mcc)$/;

/** How a line of money coming in is often described. */
export const RECEIPT_LABEL =
  /\b(?:deposits?|salary|wages|pay|payroll|pension|interest|dividend|savings?|credit|transfer|from|received|top.?up)\b/i;

/** A row of totals has this label in some cell. */
export const TOTALS_LABEL =
  /^(?:(?:grand|sub|report|overall)[ -]?)?(?:totals?|totaal|totale|totaux|sum|summe|gesamt|gesamtsumme)(?:$| ?[:(]| (?:of|for|all|accounts|loans|balances?|debits|credits|des|général)\b)|^\S.* totals?:?$/i;

/** In place of an id or a date, more will do: `Total EASY`, `2 accounts`. Elsewhere those may be a name. */
export const TOTALS_KEY = new RegExp(
  String.raw`${TOTALS_LABEL.source}|^\W*(?:(?:(?:grand|sub|product|branch)[ -]?)?totals?|(?:zwischen)?summe|count)(?:[ :*]|$)|^\W*(?:\d+|all) (?:accounts?|accts?|loans?|mortgages|deposits|products|records?|rows?|items?|transactions?|konten|comptes)\b| sub-?totals?:?$`,
  'i',
);

/** A report's own remarks, alone on their row. */
export const FOOTER_LABEL =
  /^\W*(?:end of (?:the )?(?:report|file|data|list|listing|statement|extract)\b|(?:end|eof)\W*$|page \d+|(?:report )?(?:printed|generated|produced|exported|run)(?::| on| at| by| date))/i;

/** Dates that systems write for none, and for never. */
export const NO_DATE =
  /^(?:0[0/.-]*$|(?:0001|1753|1900)-?01-?01|1899-?12-?3|0?1[-/. ](?:0?1|jan)[-/. ](?:0001|1753|1900)|(?:3[01][-/.]12|12[-/.]3[01])[-/.]1899)/i;
export const NEVER_DATE = /^(?:[29]999|\d\d[-/. ]?(?:\d\d|dec)[-/. ]?[29]999\b)/i;
