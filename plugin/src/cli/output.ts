import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';

/** Lists what a build wrote, which is all that a later one may remove. */
const MANIFEST = '.warpdoc-build';
/** Starts the name of the folder in which a new site waits. One is left behind only if its build was killed outright. */
const STAGING = '.warpdoc-staging-';

function listAll(folder: string): string[] {
  return (readdirSync(folder, {recursive: true}) as string[]).sort();
}

function requireWritable(folder: string, out: string): void {
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    const {code} = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot write the site to ${out}: ${folder} is not a writable folder (${code}).`);
  }
}

/** Refuses an output folder that cannot be written, or that holds anything but an earlier build. */
export function requireReplaceable(out: string): void {
  let existing = out;
  while (!existsSync(existing)) existing = path.dirname(existing);
  if (!statSync(existing).isDirectory()) throw new UsageError(`--out names ${existing}, which is a file.`);
  requireWritable(existing, out);
  if (existing !== out) return;
  const manifest = path.join(out, MANIFEST);
  const ours = new Set([
    MANIFEST,
    '.DS_Store',
    ...(existsSync(manifest) ? readFileSync(manifest, 'utf8').split('\n') : []),
  ]);
  const visit = (folder: string): void => {
    for (const entry of readdirSync(path.join(out, folder), {withFileTypes: true})) {
      const file = path.join(folder, entry.name);
      if (file.startsWith(STAGING)) continue;
      if (!ours.has(file))
        throw new UsageError(
          `Will not empty ${out}: it holds ${file}, which is not from an earlier build. Name another folder with --out.`,
        );
      if (!entry.isDirectory()) continue;
      requireWritable(path.join(out, file), out);
      visit(file);
    }
  };
  visit('');
}

/**
 * Puts the finished site in `out`. An earlier one stays whole until the new one has been copied beside it. Nothing is
 * written outside `out`, which may be a mounted volume in a read-only folder.
 */
export function replaceOutput(built: string, out: string): void {
  // GitHub Pages would otherwise hide the pages whose names start with an underscore.
  writeFileSync(path.join(built, '.nojekyll'), '');
  writeFileSync(path.join(built, MANIFEST), listAll(built).join('\n'));
  mkdirSync(out, {recursive: true});
  const staging = mkdtempSync(path.join(out, STAGING));
  const [fresh, old] = [path.join(staging, 'new'), path.join(staging, 'old')];
  const moveAll = (from: string, to: string): void => {
    for (const name of readdirSync(from))
      if (name !== path.basename(staging)) renameSync(path.join(from, name), path.join(to, name));
  };
  try {
    if (statSync(built).dev === statSync(staging).dev) renameSync(built, fresh);
    else cpSync(built, fresh, {recursive: true});
    requireReplaceable(out);
    mkdirSync(old);
    moveAll(out, old);
    moveAll(fresh, out);
  } finally {
    rmSync(staging, {recursive: true, force: true});
  }
}
