import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';

/** Lists what a build wrote, which is all that a later one may remove. */
const MANIFEST = '.warpdoc-build';

function listAll(folder: string): string[] {
  return (readdirSync(folder, {recursive: true}) as string[]).sort();
}

export function requireReplaceable(out: string): void {
  if (!existsSync(out)) return;
  if (!statSync(out).isDirectory()) throw new UsageError(`--out names ${out}, which is a file.`);
  const manifest = path.join(out, MANIFEST);
  const ours = new Set([
    MANIFEST,
    '.DS_Store',
    ...(existsSync(manifest) ? readFileSync(manifest, 'utf8').split('\n') : []),
  ]);
  const isForeign = (file: string): boolean => !ours.has(file);
  const foreign = readdirSync(out).find(isForeign) ?? listAll(out).find(isForeign);
  if (foreign)
    throw new UsageError(
      `Will not empty ${out}: it holds ${foreign}, which is not from an earlier build. Name another folder with --out.`,
    );
}

/** Puts the finished site in place of `out` with two renames, so that an earlier one stays whole until then. */
export function replaceOutput(built: string, out: string): void {
  // GitHub Pages would otherwise hide the pages whose names start with an underscore.
  writeFileSync(path.join(built, '.nojekyll'), '');
  writeFileSync(path.join(built, MANIFEST), listAll(built).join('\n'));
  mkdirSync(out, {recursive: true});
  const target = realpathSync(out);
  const staging = mkdtempSync(path.join(path.dirname(target), '.warpdoc-'));
  try {
    if (statSync(built).dev === statSync(staging).dev) renameSync(built, path.join(staging, 'new'));
    else cpSync(built, path.join(staging, 'new'), {recursive: true});
    requireReplaceable(target);
    renameSync(target, path.join(staging, 'old'));
    renameSync(path.join(staging, 'new'), target);
  } finally {
    rmSync(staging, {recursive: true, force: true});
  }
}
