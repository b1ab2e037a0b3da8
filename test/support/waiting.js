import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';

const LIMIT_MS = 60_000;

/** The first truthy answer to a question, for a state that sends no signal when it is reached. */
export async function until(question) {
  const deadline = Date.now() + LIMIT_MS;
  while (Date.now() < deadline) {
    const answer = await question();
    if (answer) return answer;
    await sleep(10);
  }
  return expect.fail(`never became true: ${question}`);
}

/** What a promise rejects with. */
export function failureOf(promise) {
  return promise.then(
    () => expect.fail('expected a failure'),
    (error) => error,
  );
}
