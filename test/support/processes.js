/** Daybook's real processes. Any that a test leaves running is killed when it ends. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/**
 * Within a `describe`: gives `start(args, env)`, which runs `daybook` on `place.url` as `{ ended, kill(signal) }`.
 * `ended` gives `{ status, stdout, stderr }` once the process and every child that shares its output have gone.
 */
export function useProcesses(place) {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((each) => each.kill())));
  return (args, env = {}) => {
    const child = spawn(process.execPath, [MAIN, ...args], {
      env: { ...process.env, DATABASE_URL: place.url, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
      ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
    );
    const kill = (signal = 'SIGKILL') => {
      child.kill(signal);
      return ended;
    };
    started.push({ kill });
    return { ended, kill };
  };
}
