-- Up Migration

-- A domain is checked only when its column is written, and a table's constraint at every update.
create domain account_status as text check (value in ('pending', 'open', 'restricted', 'closed'));

create table accounts (
  cause_id bigint not null,
  -- The point up to which its rules have been told of parameter changes.
  applied_at timestamptz not null,
  applied_ordinal bigint not null,
  -- Dense, in the order of opening, so that a range of ids is a shard.
  id integer primary key,
  opened date not null,
  -- The first and last days for which it has a position.
  first_day date not null,
  last_day date,
  -- In a fork: the day of its last payment before the fork, where a workflow will ask.
  active_on date,
  frozen boolean not null default false,
  blocked boolean not null default false,
  has_settings boolean not null default false,
  name text collate "C" not null unique,
  product text collate "C" not null,
  rules text collate "C" not null,
  status account_status not null,
  linked_account text,
  holder text,
  -- Its own parameter values at opening.
  own json,
  -- The accrual that it came with.
  accrued_in numeric not null
) with (fillfactor = 85);

create index accounts_of_product on accounts (product, name);

-- An account's state, its lock, and the fact that its day has been started. It has no foreign key and no
-- trigger, since either would cost the pass a third of its speed. There is a partition for each month.
create table positions (
  day date not null,
  account_id integer not null,
  balance bigint not null,
  arrears bigint not null,
  -- Raised by each update, so that the cascade can tell when a payment has come between its read and write.
  version integer not null default 0,
  product text collate "C" not null,
  -- Not yet posted, through the day before.
  accrued numeric not null,
  -- The day before's interest; null on the account's first day.
  earned numeric,
  state text,
  primary key (day, account_id)
) partition by range (day);

-- Each month whose daily positions have been dropped, with what they gave to the digest.
create table prunings (
  -- The next month's first day.
  until date primary key,
  positions bigint not null,
  hashes numeric not null,
  pruned_at timestamptz not null default now()
);

-- The last day of each pruned month.
create table month_end_positions (like positions including all);

create table postings (
  id bigint generated always as identity primary key,
  cause_id bigint not null,
  -- The root again, or the continuation of it that posted.
  event_id bigint not null,
  at timestamptz not null,
  amount bigint not null,
  -- The account's, after this posting.
  balance bigint not null,
  account_id integer not null,
  -- It reconciles by the day booked, and counts as income by its value date.
  booked_on date not null,
  value_date date not null,
  counterparty_id integer,
  step text collate "C" not null,
  product text collate "C" not null,
  -- The other side.
  ledger_account text collate "C" not null,
  rules text not null,
  -- For interest: the exact accrual, how it was rounded, and the rate then in force.
  accrual numeric,
  rounding text,
  rate bigint,
  basis json,
  constraint postings_effect unique (cause_id, account_id, step)
);

create index postings_of_account on postings (account_id, id);

-- The last id issued before each day began. A day's postings are found from here, since an index of them would
-- add a tenth to the cost of each.
create table postings_before (
  day date primary key,
  id bigint not null
);

-- No posting at or below this id can still appear, or be taken back by a crash.
create table postings_horizon (
  singleton boolean primary key default true check (singleton),
  id bigint not null
);

create table payments (
  cause_id bigint primary key,
  amount bigint not null,
  -- Null is outside the bank.
  payer_id integer,
  payee_id integer,
  -- The payer's rules accepted it and move it later, as after a notice period.
  deferred boolean not null,
  reverses bigint,
  reference text
);

create index payments_deferred on payments (payer_id, cause_id) where deferred;
create unique index payments_reversed_once on payments (reverses) where reverses is not null;

create table blocks (
  -- By name, since an opening can be blocked before its account exists.
  account text collate "C" primary key,
  reason text not null,
  cause_id bigint,
  attempts integer not null default 1,
  since timestamptz not null default now(),
  -- On the wall. Null when someone has asked for a retry that has not yet run.
  retry_at timestamptz
);

create index blocks_to_retry on blocks (retry_at nulls first);

-- A finished day. Its cause is the next day's root.
create table closes (
  day date primary key,
  cause_id bigint not null,
  net_cash numeric not null,
  cash_rate bigint not null,
  treasury_interest numeric not null,
  reconciled boolean not null,
  -- The accruals that the day's new accounts came with.
  accrued_in numeric not null
);

create index closes_broken on closes (day) where not reconciled;

create table close_products (
  day date not null,
  product text collate "C" not null,
  accounts integer not null,
  -- The sum of the positions, and the sum of every posting so far. They differ only at a break.
  balance numeric not null,
  control numeric not null,
  arrears numeric not null,
  -- Not yet posted, through this day.
  accrued numeric not null,
  -- This day's accruals: those owed to customers, and those that they owe, as a positive number.
  interest_paid numeric not null,
  interest_earned numeric not null,
  primary key (day, product)
);

-- The day's postings, summed as the customers' side.
create table close_ledger (
  day date not null,
  product text collate "C" not null,
  ledger_account text collate "C" not null,
  postings integer not null,
  amount numeric not null,
  -- The part of it that is interest, and so was counted as income or expense when it accrued.
  from_accruals numeric not null,
  primary key (day, product, ledger_account)
);

create trigger append_only before update or delete or truncate on prunings execute function refuse_change();
create trigger append_only before update or delete or truncate on month_end_positions execute function refuse_change();
create trigger append_only before update or delete or truncate on postings execute function refuse_change();
create trigger append_only before update or delete or truncate on postings_before execute function refuse_change();
create trigger append_only before update or delete or truncate on payments execute function refuse_change();
create trigger append_only before update or delete or truncate on closes execute function refuse_change();
create trigger append_only before update or delete or truncate on close_products execute function refuse_change();
create trigger append_only before update or delete or truncate on close_ledger execute function refuse_change();
