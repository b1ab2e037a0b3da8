import { programFor } from '#src/cli/program.js';

/** Gives `typed(words, ...more)`: what a command prints when it is typed in this process. Only `words` is split. */
export function typing(place, ...always) {
  const printed = printing(place, {});
  return (words, ...more) => {
    const given = [...words.split(' '), ...more.map(String), ...always];
    return printed(async () => (await programFor(given)).parseAsync(given, { from: 'user' }), {});
  };
}

/** Gives `printed(action, ...arguments, options)`: what a command's action prints when called in this process. */
export function printing(place, defaults) {
  return async (action, ...given) => {
    const [lines, log] = [[], console.log.bind(console)];
    console.log = (line) => lines.push(line);
    process.env.DATABASE_URL = place.url;
    try {
      await action(...given.slice(0, -1), { ...defaults, ...given.at(-1) });
      return lines.join('\n');
    } finally {
      console.log = log;
      delete process.env.DATABASE_URL;
      // A command lets go of the channel to its parent, without which a worker of mocha's would exit between files.
      process.channel?.ref();
    }
  };
}
