/** pg-boss and slonik call `Promise.withResolvers`, which Node 20 lacks. */

function withResolvers<T>(): PromiseWithResolvers<T> {
  let settle!: Omit<PromiseWithResolvers<T>, 'promise'>;
  const promise = new Promise<T>((resolve, reject) => {
    settle = { resolve, reject };
  });
  return { promise, ...settle };
}

if (!Object.hasOwn(Promise, 'withResolvers')) Promise.withResolvers = withResolvers;
