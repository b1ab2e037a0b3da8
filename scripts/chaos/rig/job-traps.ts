/**
 * A job waits in the queue for milliseconds, so tampering with queued ones would mostly miss. Instead a trigger
 * meets the next job as it is sent, and carries out an order that was left for it.
 */

import { FIRST_JOB_SCHEMA } from '../../../src/postgres/driver/job-schema.js';

export type JobOrder = 'delete' | 'duplicate' | 'delay';

export const JOB_TRAPS = `
  create table public.job_orders (id serial primary key, what text not null);

  create function public.trap_job() returns trigger language plpgsql as $$
  declare
    ordered text;
  begin
    if pg_trigger_depth() > 1 or new.data::text = '{}' then
      return new;
    end if;
    delete from public.job_orders where id = (select id from public.job_orders for update skip locked limit 1)
    returning what into ordered;
    if ordered = 'delete' then
      return null;
    elsif ordered = 'delay' then
      new.start_after := now() + interval '2 seconds';
    elsif ordered = 'duplicate' then
      -- Two twins, and the jobs before it, which have probably run.
      insert into ${FIRST_JOB_SCHEMA}.job (name, data, policy, retry_limit, singleton_key)
      select name, data, policy, 0, gen_random_uuid() from (
        select new.name, new.data, new.policy from generate_series(1, 2)
        union all (select name, data, policy from ${FIRST_JOB_SCHEMA}.job order by created_on desc limit 6)
      ) copies;
    end if;
    return new;
  end $$;

  create trigger trap before insert on ${FIRST_JOB_SCHEMA}.job for each row execute function public.trap_job()`;
