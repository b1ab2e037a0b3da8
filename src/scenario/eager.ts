/**
 * Reading that waits only for files. A scenario whose lists are all given in place is read without a pause, which is
 * how `TestBank` has its bank by the end of its constructor. `await` and `for await` take either form.
 */

/** A promise only where a file had to be read. */
export type Eager<T> = T | Promise<T>;

/** Asynchronous only where it comes from a file. */
export type Stream<T> = Iterable<T> | AsyncIterable<T>;

/** The body of an async function, with `yield* ready(…)` in place of `await`. */
export type Steps<T> = Generator<Promise<unknown>, T, unknown>;

export function* ready<T>(value: Eager<T>): Steps<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

/** Takes the steps at once, as far as the first that has to wait. */
export function eagerly<T>(steps: Steps<T>, next = steps.next()): Eager<T> {
  if (next.done) return next.value;
  return next.value.then(
    (value) => eagerly(steps, steps.next(value)),
    (error: unknown) => eagerly(steps, steps.throw(error)),
  );
}

export function andThen<T, Next>(value: Eager<T>, next: (value: T) => Eager<Next>): Eager<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** What `each` makes of every item, and then whatever `end` gives. */
export function through<T, Made>(
  items: Stream<T>,
  each: (item: T) => Iterable<Made>,
  end: () => Iterable<Made>,
): Stream<Made> {
  if (Symbol.asyncIterator in items) {
    return (async function* () {
      for await (const item of items) yield* each(item);
      yield* end();
    })();
  }
  return (function* () {
    for (const item of items) yield* each(item);
    yield* end();
  })();
}

/** Visits the items until `visit` returns false. */
export function visitWhile<T>(items: Stream<T>, visit: (item: T) => boolean): Eager<void> {
  if (Symbol.asyncIterator in items) {
    return (async () => {
      for await (const item of items) if (!visit(item)) return;
    })();
  }
  for (const item of items) if (!visit(item)) return;
}
