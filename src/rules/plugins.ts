import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { resolve } from 'import-meta-resolve';
import { Catalogue, isDefinition, type Definition } from './catalogue.js';
import { versionName } from './product.js';
import { InvalidInput, reasonOf } from '../values/errors.js';

/** By kind and version, a hash of the module that exported each of a process's plugins, as it was when loaded. */
export type PluginCode = Readonly<Record<string, string>>;

const loadedCode = new WeakMap<Catalogue, PluginCode>();

export function codeOf(catalogue: Catalogue): PluginCode {
  return loadedCode.get(catalogue) ?? {};
}

/** The built-in rules, and every definition that the modules in `DAYBOOK_PLUGINS` export. */
export async function loadCatalogue(plugins = process.env.DAYBOOK_PLUGINS ?? ''): Promise<Catalogue> {
  const names = plugins.split(',').map((name) => name.trim());
  const loaded = await Promise.all(names.filter(Boolean).map(definitionsIn));
  // One definition may be exported both alone and in a list.
  const code = new Map(loaded.flat());
  const catalogue = new Catalogue([...code.keys()]);
  loadedCode.set(
    catalogue,
    Object.fromEntries([...code].map(([each, digest]) => [`${each.kind} ${versionName(each)}`, digest])),
  );
  return catalogue;
}

async function definitionsIn(plugin: string): Promise<[Definition, digest: string][]> {
  let exported: object, digest: string;
  try {
    const url = locate(plugin);
    exported = (await import(url)) as object;
    digest = hash('sha256', readFileSync(new URL(url)));
  } catch (error) {
    throw new InvalidInput(`DAYBOOK_PLUGINS: cannot load ${plugin}: ${reasonOf(error)}`);
  }
  const definitions = Object.values(exported).flat().filter(isDefinition);
  if (definitions.length === 0) throw new InvalidInput(`DAYBOOK_PLUGINS: ${plugin} exports no rules`);
  return definitions.map((each) => [each, digest]);
}

/** As an `import` in the working directory would find it, except that a path needs no `./`. */
function locate(plugin: string): string {
  const isPath = plugin.startsWith('.') || statSync(plugin, { throwIfNoEntry: false })?.isFile();
  return isPath ? pathToFileURL(plugin).href : resolve(plugin, pathToFileURL('./').href);
}
