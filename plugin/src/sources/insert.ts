import {getBOMEncoding, normalizeEncoding} from '@exodus/bytes/encoding.js';

export interface Insertion {
  /** The line that the new ones go above. */
  line: number;
  lines: string[];
}

/** The file with new lines in it, and every byte that it had. Undefined if its encoding can't be written. */
export function insertLines(bytes: Buffer, encoding: string, insertions: Insertion[]): Buffer | undefined {
  const name = getBOMEncoding(bytes) ?? normalizeEncoding(encoding)!;
  // Line ends can be found, and bytes kept, in these two views whatever the characters mean.
  const view = name.startsWith('utf-16') ? 'utf16le' : 'latin1';
  const ordered = (buffer: Buffer): Buffer => (name === 'utf-16be' ? Buffer.from(buffer).swap16() : buffer);
  if (view === 'utf16le' && bytes.length % 2 === 1) return undefined;
  const text = ordered(bytes).toString(view);
  const mark = /^(\uFEFF|\xEF\xBB\xBF)?/.exec(text)![0];
  const lines = text.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  for (const insertion of [...insertions].sort((a, b) => b.line - a.line)) {
    const end = /\r?\n|\r/.exec(`${lines[insertion.line - 1]}${lines[insertion.line - 2] ?? ''}\n`)![0];
    const added = insertion.lines.map((line) => line + end).join('');
    if (!name.startsWith('utf-') && /[^\p{ASCII}]/u.test(added)) return undefined;
    lines.splice(insertion.line - 1, 0, view === 'latin1' ? Buffer.from(added).toString(view) : added);
  }
  return ordered(Buffer.from(mark + lines.join(''), view));
}
