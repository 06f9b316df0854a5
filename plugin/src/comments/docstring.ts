import type {Aside, Doc, ParamDoc, Prose} from '../model/doc.js';
import {addAside, hasBlockCommand, readDoxygen, toDirection} from './doxygen.js';
import {dedent, dedentAfterFirstLine} from './indentation.js';
import {asUnmarked, MAX_MARKUP_LENGTH} from './markdown.js';
import {withoutLicence} from './licence.js';
import {readRest} from './rest.js';

const PARAMS = /^(args|arguments|parameters|params|inputs?|(keyword|other) (args|arguments|parameters))$/i;
const RETURNS = /^(returns?|yields?)$/i;
const EXAMPLES = /^(examples?|usage)$/i;
const OTHERS = /^(notes?|warnings?|todo|raises|warns|see also|references?|attributes|outputs?)$/i;
const TONES: Record<string, Aside['tone']> = {note: 'note', warning: 'warning', todo: 'info'};

/** `Args:` above an indented block. */
const GOOGLE_SECTION = /^([A-Z][A-Za-z ]+):[ \t]*((?:\n+[ \t]+.*|\n[-*] .*)+)/gm;
const GOOGLE_ENTRY =
  /^(?:[-*] )?`?(?:\\*\*){0,2}(\w+(?:, *\w+)*)`? *(?:\(((?:[^()]|\([^()]*\))*)\))? *(?:[:：]| - |$)([^]*)/;
/** `Parameters` above a row of dashes, up to the next such title. */
const NUMPY_SECTION = /^([A-Z][A-Za-z ]+)\n-{3,}[ \t]*\n([^]*?)(?=^[A-Z][A-Za-z ]+\n-{3,}|$(?![^]))/gm;
const NUMPY_ENTRY = /^(?:\\*\*){0,2}(\w+(?:, *\w+)*)(?: *: *(.*))?(\n[^]*)?$/;
/** `:param name: text`, with its indented lines. */
const REST_FIELD = /^:(param|parameter|arg|type|returns?|rtype|raises?)(?: +([^:\n]+))?:(.*(?:\n[ \t]+.*)*)/gm;

/** The author's note on the type leads the description: the signature's own type stays the truth. */
function describe(type: string | undefined, description: string): Prose {
  const lead = type?.trim() ? `(${type.includes('`') ? type.trim() : `\`${type.trim()}\``}) ` : '';
  return readRest(lead + dedentAfterFirstLine(description));
}

/** Under `Inputs:`, the bullet `- Tracks: left and right` is prose, unless a parameter has that name. */
function addParams(doc: Doc, title: string, content: string, pattern: RegExp, params: string[]): void {
  const others: string[] = [];
  // In `x: the input` above `tensor.`, the second line goes on with the first, though it is not indented.
  const runsOn = (line: string): boolean =>
    pattern === GOOGLE_ENTRY && /^[a-z][^:]*$/.test(line) && !params.includes(line.match(/\w+/)![0]);
  const indented = content.replace(/(?<=[\w,]\n).+/g, (line) =>
    runsOn(line) && params.length > 0 ? `    ${line}` : line,
  );
  for (const entry of indented.split(/\n(?=\S)/)) {
    const [, names, type, description = ''] = pattern.exec(entry) ?? [];
    if (names === undefined || (/^[-*] /.test(entry) && !names.split(/, */).some((name) => params.includes(name)))) {
      others.push(entry);
      continue;
    }
    const direction = /^(in|out|in, ?out)$/.test(type ?? '') ? toDirection(type) : undefined;
    const body = describe(direction ? undefined : type, description);
    if (body.length === 0) (doc.blanks ??= []).push(names);
    (doc.params ??= []).push(...names.split(/, */).map((name): ParamDoc => ({name, direction, body})));
  }
  const rest = readRest(others.join('\n'));
  if (rest[0]?.type === 'list') addAside(doc.body, title, undefined, rest);
  else doc.body.push(...rest);
}

/** Files a section in the doc. False if its title is no section's. */
function addSection(doc: Doc, title: string, content: string, entry: RegExp, params: string[]): boolean {
  if (PARAMS.test(title)) addParams(doc, title, content, entry, params);
  else if (RETURNS.test(title)) (doc.returns ??= []).push(...readRest(content));
  else if (EXAMPLES.test(title)) (doc.examples ??= []).push(...readRest(content));
  else if (OTHERS.test(title) || entry === NUMPY_ENTRY)
    addAside(doc.body, title, TONES[title.toLowerCase().replace(/s$/, '')], readRest(content));
  else return false;
  return true;
}

function addField(doc: Doc, field: string, subject: string, content: string, types: Map<string, string>): void {
  const [, type, name = ''] = /^(?:(.*) +)?\W*(\w*)$/.exec(subject.trim()) ?? [];
  if (/^(param|arg)/.test(field)) {
    const body = describe(type ?? types.get(name), content);
    if (body.length === 0) (doc.blanks ??= []).push(name);
    (doc.params ??= []).push({name, body});
  } else if (/^(return|rtype)/.test(field)) (doc.returns ??= []).push(...describe(undefined, content));
  else if (field.startsWith('raise')) addAside(doc.body, 'Raises', undefined, describe(subject, content));
}

/** Reads a docstring's content in the Google, NumPy, reST or Doxygen style, or any mix of the first three. `params` are the names in its signature. */
export function readDocstring(content: string, aliases: Record<string, string>, params: string[] = []): Doc {
  if (content.length > MAX_MARKUP_LENGTH) return asUnmarked(content);
  const source = withoutLicence(dedentAfterFirstLine(content.replaceAll('\t', '    ')));
  if (hasBlockCommand(source)) return readDoxygen(source.replace(/^!/, ''), aliases).doc;
  const doc: Doc = {body: []};
  const fields = [...source.matchAll(REST_FIELD)];
  const described = new Set(fields.filter(([, field]) => field !== 'type').map(([, , name]) => name));
  const types = new Map(fields.filter(([, field]) => field === 'type').map(([, , name, type]) => [name ?? '', type!]));
  const lead = source
    .replace(REST_FIELD, (_, field: string, subject: string | undefined, text: string) => {
      if (field !== 'type') addField(doc, field, subject ?? '', text, types);
      else if (!described.has(subject)) addField(doc, 'param', subject ?? '', '', types);
      return '';
    })
    .replace(NUMPY_SECTION, (all, title: string, text: string) =>
      addSection(doc, title, dedent(text), NUMPY_ENTRY, params) ? '' : all,
    )
    .replace(GOOGLE_SECTION, (all, title: string, text: string) =>
      addSection(doc, title, dedent(text), GOOGLE_ENTRY, params) ? '' : all,
    );
  if (/^\s*TODO\.?\s*$/.test(lead)) (doc.blanks ??= []).unshift('summary');
  else doc.body.unshift(...readRest(lead));
  return doc;
}
