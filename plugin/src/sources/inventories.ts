/** Other projects' lists of names: Sphinx's `objects.inv` and Doxygen's tag files. */
import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {inflateSync} from 'node:zlib';
import type * as Xml from 'fast-xml-parser';
import {UsageError} from '../model/diagnostics.js';
import {decode} from './decode.js';

type Entries = [name: string, address: string][];

interface Compound {
  kind: string;
  name: string;
  filename: string;
  member?: {name: string; anchorfile?: string; anchor?: string}[];
}

const MAX_INFLATED_BYTES = 200_000_000;

/** Four lines of text, and then compressed lines such as `numpy.zeros py:function 1 ref.html#$ -`. */
function readSphinx(bytes: Buffer): Entries {
  const start = /^(?:.*\r?\n){4}/.exec(bytes.toString('latin1', 0, 2000))![0].length;
  const lines = inflateSync(bytes.subarray(start), {maxOutputLength: MAX_INFLATED_BYTES}).toString();
  return [...lines.matchAll(/^(\S+) (?:py|cpp|c):(?!\w+Param)\w+ -?\d+ (\S+) /gm)].map(([, name, address]) => [
    name!,
    address!.replace(/\$$/, () => name!),
  ]);
}

function readTags(bytes: Buffer): Entries {
  const {XMLParser} = createRequire(import.meta.url)('fast-xml-parser') as typeof Xml;
  const isArray = (tag: string): boolean => tag === 'compound' || tag === 'member';
  const parser = new XMLParser({ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false, isArray});
  const {tagfile} = parser.parse(decode(bytes, 'utf-8')) as {tagfile: {compound?: Compound[]}};
  const pageOf = (file: string): string => (file.includes('.') ? file : `${file}.html`);
  return (tagfile.compound ?? []).flatMap(({kind, name, filename, member = []}): Entries => {
    const isScope = /^(class|struct|union|namespace)$/.test(kind);
    const members = member.map((own): Entries[number] => [
      isScope ? `${name}::${own.name}` : own.name,
      `${pageOf(own.anchorfile ?? filename)}#${own.anchor ?? ''}`,
    ]);
    return isScope ? [[name, pageOf(filename)], ...members] : kind === 'file' ? members : [];
  });
}

/** The address of each name. Of several for one name, the first counts. */
export function readInventories(folder: string, inventories: Record<string, string>): Map<string, string> {
  const entries = Object.entries(inventories).flatMap(([file, site]): Entries => {
    try {
      const bytes = readFileSync(path.resolve(folder, file));
      const read = bytes.toString('latin1', 0, 18) === '# Sphinx inventory' ? readSphinx : readTags;
      return read(bytes).map(([name, address]) => [name, site.replace(/\/?$/, '/') + address]);
    } catch (error) {
      const reason = (error as NodeJS.ErrnoException).code ?? 'it is neither an objects.inv nor a Doxygen tag file';
      throw new UsageError(`Cannot read "${file}" of the option "inventories": ${reason}.`);
    }
  });
  return new Map(entries.reverse());
}
