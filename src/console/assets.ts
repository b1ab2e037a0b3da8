/** The stylesheets, the script and the icon. */

import { fileURLToPath } from 'node:url';
import { createRequire } from 'node:module';
import express, { type Router } from 'express';

/** Templates and assets are not compiled, so they are read from the sources, which the package includes. */
export function sourceFolder(name: 'assets' | 'views'): string {
  return fileURLToPath(new URL(`../../../src/console/${name}`, import.meta.url));
}

const MORPHDOM = createRequire(import.meta.url).resolve('morphdom/dist/morphdom-esm.js');

export function assets(): Router {
  return (
    express
      .Router()
      .use('/assets', express.static(sourceFolder('assets'), { index: false, redirect: false }))
      // A package may well be installed under a folder whose name starts with a dot.
      .get('/assets/morphdom.js', (_request, response) => response.sendFile(MORPHDOM, { dotfiles: 'allow' }))
  );
}
