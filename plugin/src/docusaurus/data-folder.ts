import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fingerprint} from '../model/ids.js';
import {digest} from '../sources/cache.js';
import {readInside} from '../sources/read.js';

/** The files that a reference's pages fetch on demand, laid out as the site serves them. A reload rewrites only those that changed. */
export class DataFolder {
  private written: Map<string, string> | undefined;

  constructor(readonly directory: string) {}

  /** `base` is the reference's path, which may change under `dev`. */
  write(base: string, name: string, content: string | Buffer): void {
    this.writeAt(`${base}/warpdoc-data/${name}`, content);
  }

  /** By its path below the site's base URL. */
  writeAt(file: string, content: string | Buffer): void {
    if (!this.written) rmSync(this.directory, {recursive: true, force: true});
    const hash = digest(content);
    if ((this.written ??= new Map()).get(file) === hash) return;
    this.written.set(file, hash);
    mkdirSync(path.dirname(path.join(this.directory, file)), {recursive: true});
    writeFileSync(path.join(this.directory, file), content);
  }

  /** Takes in an image of the documented folder. Returns its address, or undefined if it can't be read. */
  addImage(
    base: string,
    folder: string,
    image: string,
    maxBytes: number,
    hrefOf: (file: string) => string,
  ): string | undefined {
    let bytes: Buffer;
    try {
      bytes = readInside(folder, image, maxBytes);
    } catch {
      return undefined;
    }
    // An SVG file on the site's own origin could run scripts.
    if (/\.svg$/i.test(image)) return `data:image/svg+xml;base64,${bytes.toString('base64')}`;
    const file = `images/${fingerprint(image).toString(36)}${path.extname(image).toLowerCase()}`;
    this.write(base, file, bytes);
    return hrefOf(file);
  }
}
