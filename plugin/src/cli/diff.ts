import {existsSync, statSync} from 'node:fs';
import path from 'node:path';
import {orNone} from '../model/collections.js';
import {plural, UsageError} from '../model/diagnostics.js';
import type {LoadedModel} from '../model/migrations.js';
import type {Options} from '../model/options.js';
import type {Reference} from '../model/reference.js';
import {toModel} from '../model/to-model.js';
import type {Model} from '../model/types.js';
import {loadRevision} from '../pipeline/history.js';
import {loadProject, type Project} from '../pipeline/project.js';
import {say, showProgress} from '../pipeline/report.js';
import {compareModels, isPartial, skippedIn} from '../review/diff/index.js';
import {toMarkdown} from '../review/diff/summary.js';
import {loadOptions} from '../sources/config.js';
import {findCommit} from '../sources/revision.js';
import {readSavedModel} from '../sources/saved-model.js';
import {toOverrides, type SourceFlags} from './open.js';

interface DiffFlags extends SourceFlags {
  format: 'markdown' | 'json';
  dir?: string;
  url?: string;
}

const isFolder = (name: string): boolean => existsSync(name) && statSync(name).isDirectory();

interface Version {
  model: LoadedModel;
  reference?: Reference;
}

const toVersion = ({reference}: Project): Version => ({model: toModel(reference), reference});

/** How to read one side. What is wrong with its name is said at once, before either side is read. */
function readerOf(name: string, flags: DiffFlags): () => Promise<Version> {
  const optionsFor = (folder: string, home?: string): Options => ({
    ...loadOptions(folder, toOverrides(flags), home),
    profiles: [],
  });
  if (isFolder(name))
    return async () =>
      toVersion(await loadProject(path.resolve(name), optionsFor(name), {hasPieces: true, ...showProgress()}));
  if (existsSync(name)) return () => Promise.resolve({model: readSavedModel(name)});
  const folder = path.resolve(flags.dir ?? '.');
  try {
    const commit = findCommit(folder, name);
    return async () => toVersion(await loadRevision(folder, commit, (copy) => optionsFor(copy, folder)));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`"${name}" is no folder or file. ${error.message}`) : error;
  }
}

/** A file's page lies as many steps below the reference's own address as the file does below the folder. */
function changesUrlIn({files}: Model): string | undefined {
  const file = files.find(({url}) => url);
  return file && `${file.url!.split('/').slice(0, -file.path.split('/').length).join('/')}/changes`;
}

export async function run(oldName: string, newName: string, flags: DiffFlags): Promise<void> {
  if (flags.url !== undefined && !/^https?:\/\//.test(flags.url))
    throw new UsageError(`--url takes an address that starts with https://, not "${flags.url}".`);
  // `warpdoc diff main src` means `src` as it is on main.
  const settings = {...flags, dir: flags.dir ?? [oldName, newName].find(isFolder)};
  const [readOld, readNew] = [readerOf(oldName, settings), readerOf(newName, settings)];
  const versions = [await readOld(), await readNew()] as const;
  const [{model: before}, {model: after}] = versions;
  if (![...before.files, ...after.files].some(({url}) => url))
    throw new UsageError(
      settings.dir && !isFolder(settings.dir)
        ? `The folder ${settings.dir} does not exist, and neither ${oldName} nor ${newName} has GPU code there.`
        : `Found no GPU code in ${oldName} or in ${newName}.`,
    );
  const {changes, doubtful} = compareModels(
    before,
    after,
    versions.map(({reference}) => reference),
  );
  const skipped = skippedIn(before, after);
  const json = JSON.stringify({changes, skipped: orNone(skipped), doubtful: orNone(doubtful)});
  const addresses = {site: flags.url, changes: changesUrlIn(after)};
  process.stdout.write(
    flags.format === 'json'
      ? `${json}\n`
      : toMarkdown(changes, addresses, {skipped, doubtful, isPartial: isPartial(before, after)}),
  );
  say(`warpdoc: ${plural(changes.length, 'change')}`);
}
