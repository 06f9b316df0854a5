import path from 'node:path';
import {mayBeCompanion} from '../fingerprints/companions.js';
import type {Options} from '../model/options.js';
import type {Reference} from '../model/reference.js';
import {toModel} from '../model/to-model.js';
import type {Model} from '../model/types.js';
import type {Comparison} from '../review/diff/change.js';
import {diffModels, skippedIn} from '../review/diff/index.js';
import {findBase, withRevision} from '../sources/revision.js';
import {isInput} from './inputs.js';
import {loadProject, type Project} from './project.js';
import {showProgress} from './report.js';

/** The folder as a commit has it, with any build logs that were committed. */
export function loadRevision(folder: string, commit: string, optionsFor: (copy: string) => Options): Promise<Project> {
  return withRevision(
    folder,
    commit,
    (file) => isInput(file) || mayBeCompanion(file) || /\.(log|txt)(\.gz)?$/i.test(file),
    (copy) =>
      loadProject(copy, optionsFor(copy), {
        cacheName: `${folder}@git`,
        isCommitted: true,
        hasPieces: true,
        ...showProgress(),
      }),
  );
}

/**
 * The project where its branch left `since`. It is read with today's options, so that a changed option changes nothing.
 * A log outside the folder is of today's build, so the base has only the logs that it holds itself, or `baseLogs`.
 */
export function loadBase({folder, options}: Project, since: string, baseLogs?: string[]): Promise<Project> {
  const inside = options.buildLogs.filter((glob) => !path.isAbsolute(glob) && !glob.startsWith('..'));
  const buildLogs = baseLogs?.map((glob) => path.resolve(folder, glob)) ?? inside;
  return loadRevision(folder, findBase(folder, since), () => ({...options, buildLogs, profiles: []}));
}

let lastBase: {key: string; reference: Reference; model: Model} | undefined;

/** What has changed since the `since` option's revision. A reload under `dev` reuses the base. */
export async function findChanges(project: Project): Promise<Comparison | undefined> {
  const {folder, options} = project;
  if (!options.since) return undefined;
  const key = JSON.stringify([folder, findBase(folder, options.since), options]);
  if (lastBase?.key !== key) {
    const {reference} = await loadBase(project, options.since);
    lastBase = {key, reference, model: toModel(reference)};
  }
  const model = toModel(project.reference);
  return {
    changes: diffModels(lastBase.model, model, [lastBase.reference, project.reference]),
    skipped: skippedIn(lastBase.model, model),
    base: lastBase.reference,
  };
}
