import {existsSync, mkdirSync, realpathSync, writeFileSync, type Stats} from 'node:fs';
import path from 'node:path';
import {watch, type FSWatcher} from 'chokidar';
import {stampMeasurements} from '../measurements/files.js';
import type {Options} from '../model/options.js';
import {isInput} from '../pipeline/inputs.js';
import {say} from '../pipeline/report.js';
import {FOREIGN_FOLDERS} from '../sources/discover.js';
import {Gitignore, repositoryOf} from '../sources/gitignore.js';
import {fromFolder} from '../sources/paths.js';

/** Saving a file is several events, and Docusaurus's watcher drops a change that follows another within 50 ms. */
const QUIET_MS = 60;
const CLOCK_LAG_MS = 20;
const POLL_MS = 1000;

function isIn(folder: string, file: string): boolean {
  return path.join(file, path.sep).startsWith(path.join(folder, path.sep));
}

/** The path without symbolic links, as far as it exists. */
function realPathOf(file: string): string {
  return existsSync(file) ? realpathSync(file) : path.join(realPathOf(path.dirname(file)), path.basename(file));
}

/** The folder to watch from: far enough up to see the documented one made anew, and every `.gitignore` above it. */
function topOf(folder: string): string {
  let top = repositoryOf(path.dirname(folder)) ?? path.dirname(folder);
  while (!existsSync(top)) top = path.dirname(top);
  return top;
}

/** Whether a path is worth watching: an input in the folder, a folder on the way to one, or a `.gitignore`. */
function watchedIn(folder: string): (file: string, stats?: Stats) => boolean {
  let [gitignore, askedAt] = [new Gitignore(folder), Date.now()];
  const hides = (file: string, {ctimeMs}: Stats): boolean => {
    // Git answers only for what is there, so a new folder needs a new answer. A file system's clock may lag a little.
    if (ctimeMs > askedAt - CLOCK_LAG_MS) [gitignore, askedAt] = [new Gitignore(folder), Date.now()];
    return gitignore.hides(`${fromFolder(folder, file)}/`);
  };
  return (file, stats) => {
    const name = path.basename(file);
    if (isIn(file, folder) || (name === '.gitignore' && isIn(path.dirname(file), folder))) return true;
    if (!isIn(folder, file) || FOREIGN_FOLDERS.includes(name)) return false;
    if (name.startsWith('.')) return name === '.gitignore';
    if (!stats) return true;
    return stats.isDirectory() ? !hides(file, stats) : isInput(name);
  };
}

/**
 * Watches the documented folder for `docusaurus start`, and changes one file of its own when the sources change.
 * Docusaurus is told of that file alone, because `write-heading-ids` rewrites all that a plugin asks it to watch.
 */
export class SourceWatcher {
  private watcher: FSWatcher | undefined;
  private timer: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;
  private changes = 0;

  constructor(private readonly signalFile: string) {
    mkdirSync(path.dirname(signalFile), {recursive: true});
    this.signal();
  }

  /** Starts afresh, since a watch on a folder that was replaced sees nothing, and a `.gitignore` may have changed. */
  async follow(given: string): Promise<void> {
    const folder = realPathOf(given);
    await this.watcher?.close();
    const isWatched = watchedIn(folder);
    const watcher = watch(topOf(folder), {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      followSymlinks: false,
      ignored: (file, stats) => !isWatched(file, stats),
      usePolling: process.argv.some((flag) => flag.startsWith('--poll')),
    });
    this.watcher = watcher
      .on('all', () => this.notice())
      // A folder that takes this one's place at once, as with `mv`, shows only as a raw event of its parent.
      .on('raw', (event, name) => event === 'rename' && folder.split(path.sep).includes(name) && this.notice())
      .on('error', (error) => say(`warpdoc: some edits will go unnoticed: ${(error as Error).message}`));
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
  }

  /** Logs and profiles often lie in ignored folders or outside, so these are looked at now and then. */
  async followMeasurements(folder: string, options: Options): Promise<void> {
    clearInterval(this.poll);
    let loaded = await stampMeasurements(folder, options);
    let latest = loaded;
    const look = async (): Promise<void> => {
      const stamp = await stampMeasurements(folder, options);
      // A log that is still growing is left alone until its build has paused.
      if (stamp === latest && stamp !== loaded) {
        loaded = stamp;
        this.notice();
      }
      latest = stamp;
    };
    this.poll = setInterval(() => void look().catch(() => undefined), POLL_MS).unref();
  }

  private notice(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.signal(), QUIET_MS);
  }

  private signal(): void {
    writeFileSync(this.signalFile, String(this.changes++));
  }
}
