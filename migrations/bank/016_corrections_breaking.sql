-- Up Migration

-- What a value date did to one account. It is income of the day that it was booked, which an older build's close
-- would leave out.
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
