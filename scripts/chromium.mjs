import {existsSync} from 'node:fs';
import path from 'node:path';

/** The Chromium on PATH, if there is one. */
export function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  return ['chromium', 'chromium-browser']
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find(existsSync);
}
