import {usageErrorIn} from '../model/diagnostics.js';
import type {Options, OptionsInput} from '../model/options.js';
import {findChanges} from '../pipeline/history.js';
import {loadProject, requireGpuCode, type Project} from '../pipeline/project.js';
import {reportProject, say, showProgress} from '../pipeline/report.js';
import type {Comparison} from '../review/diff/change.js';
import {loadOptions} from '../sources/config.js';
import {findMoves, type Move} from './moves.js';
import {SourceWatcher} from './watcher.js';

/** By their signal files. A changed site config makes a new plugin, but Docusaurus goes on watching the same file. */
const watchers = new Map<string, SourceWatcher>();

export interface Loaded {
  project: Project;
  changes?: Comparison;
  /** Under `dev`: why the latest edit could not be read, so that `project` is an earlier one. */
  problem?: string;
  moves?: Move[];
}

async function readProject(folder: string, options: Options): Promise<Project> {
  const project = await loadProject(folder, options, showProgress());
  requireGpuCode(project);
  reportProject(project);
  return project;
}

/** Reads the folder for one plugin instance: once in a build, and after each edit under `dev`. */
export class SiteLoader {
  /** Undefined until the first load has ended. */
  latest: Loaded | undefined;
  private pending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly overrides: OptionsInput,
    private readonly signalFile: string,
    /** What the first load gives, if the folder has been read already. */
    private first?: Project,
  ) {}

  /** Starts to watch the folder. Returns the file that changes whenever it must be read again. */
  watch(): string {
    const watcher = watchers.get(this.signalFile) ?? new SourceWatcher(this.signalFile);
    watchers.set(this.signalFile, watcher);
    this.pending = this.pending.then(async () => {
      await watcher.follow(this.folder);
      if (this.latest) await watcher.followMeasurements(this.folder, this.latest.project.options);
    });
    return this.signalFile;
  }

  /** Loads take turns, so that a slow one cannot end after a later one. */
  load(): Promise<Loaded> {
    const loading = this.pending.then(async () => (this.latest = await this.read()));
    this.pending = loading.catch(() => undefined);
    return loading;
  }

  private async read(): Promise<Loaded> {
    await watchers.get(this.signalFile)?.follow(this.folder);
    try {
      const options = loadOptions(this.folder, this.overrides);
      await watchers.get(this.signalFile)?.followMeasurements(this.folder, options);
      const project = this.first ?? (await readProject(this.folder, options));
      this.first = undefined;
      const {latest} = this;
      const moves = latest && findMoves(latest.project.reference, project.reference, latest.moves);
      return {project, changes: await findChanges(project), moves};
    } catch (error) {
      const problem = usageErrorIn(error)?.message;
      if (!problem || !this.latest) throw error;
      say(`warpdoc: ${problem}`);
      return {...this.latest, problem};
    }
  }
}
