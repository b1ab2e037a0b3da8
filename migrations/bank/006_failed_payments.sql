-- Up Migration

-- A payment that was accepted to be paid later, and then could not be, is a refusal that names the payment.
alter table refusals add column payment_id bigint;

create unique index refusals_of_payment on refusals (payment_id) where payment_id is not null;
