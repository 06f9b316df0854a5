import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {deflateRawSync} from 'node:zlib';
import {fingerprint} from '../model/ids.js';
import type {Packed} from '../pages/packing.js';
import {digest} from '../sources/cache.js';
import {readInside} from '../sources/read.js';

/** What `unpack` reads. */
export function pack(json: string | Buffer): string {
  return JSON.stringify({deflated: deflateRawSync(json, {level: 4}).toString('base64')} satisfies Packed);
}

/** The files that a reference's pages fetch on demand, laid out as the site serves them. A reload rewrites only those that changed. */
export class DataFolder {
  private written: Map<string, string> | undefined;

  constructor(readonly directory: string) {}

  /** `base` is the reference's path, which may change under `dev`. */
  writeJson(base: string, name: string, json: string): void {
    this.writeAt(`${base}/warpdoc-data/${name}`, json, pack);
  }

  /** By its path below the site's base URL. */
  writeAt(file: string, content: string | Buffer, encode?: typeof pack): void {
    if (!this.written) rmSync(this.directory, {recursive: true, force: true});
    const hash = digest(content);
    if ((this.written ??= new Map()).get(file) === hash) return;
    this.written.set(file, hash);
    mkdirSync(path.dirname(path.join(this.directory, file)), {recursive: true});
    writeFileSync(path.join(this.directory, file), encode?.(content) ?? content);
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
    this.writeAt(`${base}/warpdoc-data/${file}`, bytes);
    return hrefOf(file);
  }
}
