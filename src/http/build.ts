import { createRequire } from 'node:module';

const { name, version } = createRequire(import.meta.url)('../../../package.json') as {
  name: string;
  version: string;
};

/** Which Daybook this process is. */
export const BUILD = { name, version, node: process.version };
