import path from 'node:path';

/** The way from a folder to a file, with `/` on every system. */
export function fromFolder(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join('/');
}
