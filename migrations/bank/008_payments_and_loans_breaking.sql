-- Up Migration

-- Breaking, since an older build would spend money that is held, and close a day without its corrections.

-- A payment that was accepted to be paid later, and then could not be, is a refusal that names the payment.
alter table refusals add column payment_id bigint;

create unique index refusals_of_payment on refusals (payment_id) where payment_id is not null;

-- What the account's live holds reserve. It is kept here so that a payment needs no other read.
alter table accounts add column on_hold bigint not null default 0;

-- Each hold as it stands. Its id is its root's, and while it is live its expiry is parked under that root.
create table holds (
  cause_id bigint primary key,
  amount bigint not null,
  -- More than the amount, if a capture had an excess.
  captured bigint not null,
  expires_at timestamptz not null,
  status text not null constraint holds_status check (status in ('held', 'captured', 'voided', 'expired')),
  account text collate "C" not null,
  -- Null is outside the bank.
  payee text collate "C",
  reference text
);

create index holds_of_account on holds (account, cause_id);
create index holds_live on holds (cause_id) where status = 'held';

-- The roots that have captured, adjusted or voided a hold. A capture's root is its payment.
create table hold_changes (
  hold_id bigint not null,
  cause_id bigint not null,
  primary key (cause_id, hold_id)
);

create index hold_changes_of_hold on hold_changes (hold_id);

create trigger append_only before delete or truncate on holds execute function refuse_change();
create trigger append_only before update or delete or truncate on hold_changes execute function refuse_change();

-- What a payment has beyond its sides, its amount and its reference, such as its legs. Null for most.
alter table payments add column details json;

create index payments_by_external_id on payments ((details ->> 'external_id'), cause_id) where details is not null;

-- A payment may be reversed in parts.
drop index payments_reversed_once;
create index payments_reversing on payments (reverses) where reverses is not null;

-- Null is an ordinary freeze, or none.
alter table accounts add column freeze_kind text;

-- What a value date did to one account. It is income of the day that it was booked.
create table corrections (
  cause_id bigint not null,
  account_id integer not null,
  booked_on date not null,
  value_date date not null,
  -- What it added to the interest that had been posted.
  posted bigint not null,
  product text collate "C" not null,
  -- The interest between the two days, without the payment.
  was numeric not null,
  -- What it added to interest paid, to interest earned, and to the account's accrual.
  interest_paid numeric not null,
  interest_earned numeric not null,
  accrued numeric not null,
  primary key (account_id, cause_id)
);

create index corrections_of_day on corrections (booked_on);

create trigger append_only before update or delete or truncate on corrections execute function refuse_change();

-- The chart of ledger accounts is recorded as settings, each with an account as its key and a kind as its value.
-- The bank's holidays are one setting, whose value is all of their dates. What it asks of its customers has the scope `bank`.
alter table settings drop constraint settings_scope_check,
  add constraint settings_scope_check
    check (scope in ('treasury', 'policy', 'product', 'account', 'ledger', 'calendar', 'bank'));

-- A standing order is a root with its terms as data, and its next run parked under it.
create index events_orders on events (account, id) where kind = 'standing_order';
create index events_orders_cancelled on events ((data ->> 'standing_order')) where kind = 'standing_order_cancellation';
create index events_orders_to on events ((data ->> 'to'), id) where kind = 'standing_order';

-- An account's actions and changes of link, which a value date takes again.
create index events_acts on events (account, at) where kind in ('action', 'link');

-- The APR that each loan was quoted at its opening, in percent.
create table opening_aprs (
  account_id integer primary key,
  apr text not null
);

-- The accounts of each product that were in arrears, at the latest close that had any. It repeats what positions say.
create table close_arrears (
  product text collate "C" primary key,
  day date not null,
  accounts integer[] not null
);
