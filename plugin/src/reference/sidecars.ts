import type {List} from 'mdast';
import type {Analysis} from '../analyze/index.js';
import {inlineCode, text} from '../comments/markdown.js';
import {readSidecar, type SidecarEntry} from '../comments/sidecar.js';
import type {Local} from '../facts/body.js';
import {libraryOf} from '../libraries/libraries.js';
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {groupBy, highest, memoize} from '../model/collections.js';
import {warning} from '../model/diagnostics.js';
import {mergeDocs, type Doc, type Prose} from '../model/doc.js';
import type {Section} from '../model/ids.js';
import {didYouMean, Speller} from '../model/spelling.js';
import type {Diagnostic} from '../model/types.js';
import {Lines} from '../sources/lines.js';
import type {Source} from '../sources/read.js';
import type {Addresses} from './addresses.js';

/** What sidecar pages say, by what they say it about. */
export class SidecarNotes {
  readonly docs = new Map<Entity | Local, Doc>();
  readonly launchNotes = new Map<Entity, Prose | undefined>();
  readonly sectionsOf = memoize<Unit, Partial<Record<Section, Prose>>>(() => ({}));
  readonly librariesOf = memoize<Unit, Map<string, Prose>>(() => new Map());

  add(subject: Entity | Local, doc: Doc): void {
    this.docs.set(subject, mergeDocs(this.docs.get(subject), doc)!);
  }
}

export interface SidecarContext {
  notes: SidecarNotes;
  addresses: Addresses;
  analysis: Analysis;
}

/** The source file that each Markdown file is a sidecar of: `Foo.cu.md`, or `Foo.md` for the one with the most kernels. */
export function findSidecars(files: string[], units: Unit[], {roleOf}: Program): Map<string, Unit> {
  const byPath = groupBy(units, ({path}) => path);
  const byStem = groupBy(units, ({path}) => path.replace(/\.[^.]*$/, ''));
  return new Map(
    files
      .filter((file) => /\.md$/i.test(file))
      .flatMap((file) => {
        const [unit] =
          byPath.get(file.slice(0, -3)) ??
          highest(
            byStem.get(file.slice(0, -3)) ?? [],
            ({entities}) => entities.filter((entity) => entity.body && roleOf(entity) !== 'host').length,
          );
        return unit ? [[file, unit] as const] : [];
      }),
  );
}

function addNote(notes: Prose, prose: Prose): void {
  const [last, first] = [notes.at(-1), prose[0]];
  // A list was cut into its items on the way here.
  if (last?.type === 'list' && first?.type === 'list' && last.ordered === first.ordered)
    notes[notes.length - 1] = {...last, children: [...last.children, ...first.children]};
  else notes.push(...prose);
}

class SidecarMerger {
  readonly diagnostics: Diagnostic[] = [];
  private readonly speller: Speller;
  private readonly lines: Lines;

  constructor(
    private readonly sidecar: Source,
    private readonly unit: Unit,
    private readonly context: SidecarContext,
  ) {
    this.speller = new Speller(unit.entities.map(({name}) => name));
    this.lines = new Lines(sidecar.text);
  }

  private stale(name: string, after: string, message: string): void {
    const {path, text} = this.sidecar;
    const at = text.indexOf(
      `\`${name}`,
      Math.max(0, text.search(new RegExp(`^\\W*\`${after.replace(/\W/g, '.')}\\b`, 'm'))),
    );
    const {lines} = this;
    const line = lines.lineAt(at);
    if (!text.slice(lines.startOf(line), lines.startOf(line + 1)).includes('warpdoc-ignore'))
      this.diagnostics.push(warning('stale-sidecar-entry', path, line, message));
  }

  /** False if the entry is about nothing that the page lists, and so stays prose. */
  take(entry: SidecarEntry): boolean {
    const {unit} = this;
    const {notes, addresses} = this.context;
    const {name, section, doc} = entry;
    if (section === 'external') {
      const library = libraryOf(name, unit.dialect.language.id)?.name ?? name;
      notes.librariesOf(unit).set(library, [...(notes.librariesOf(unit).get(library) ?? []), ...doc.body]);
      return true;
    }
    const named = unit.entities.filter(
      (entity) =>
        addresses.of(entity).url &&
        (entity.name === name || entity.qualified === name || entity.qualified.endsWith(`::${name}`)),
    );
    const fitting = highest(
      named,
      ({params}) => doc.params.filter((param) => params?.some((own) => own.name === param.name)).length,
    );
    if (fitting[0]) this.describe(fitting[0].definitions?.[0] ?? fitting[0], entry);
    const locals = unit.entities.flatMap(({body}) => body?.locals.filter((local) => local.name === name) ?? []);
    const constant = named.length === 0 ? locals.find(({isConstant}) => isConstant) : undefined;
    if (constant && /^[A-Z][A-Z_\d]+$/.test(name)) notes.add(constant, {body: doc.body});
    else if (named.length === 0) {
      if (section !== 'variables' && locals.length === 0)
        this.stale(name, name, `"${name}" is not in ${unit.path}.${this.speller.hint(name)}`);
      return false;
    }
    return true;
  }

  private describe(entity: Entity, {name, doc, launchNote}: SidecarEntry): void {
    const names = entity.params?.map((param) => param.name) ?? [];
    const strays = doc.params.filter((param) => !names.includes(param.name));
    for (const stray of entity.kind === 'function' ? strays : []) {
      if (!entity.body?.locals.some((local) => local.name === stray.name))
        this.stale(stray.name, name, `"${name}" has no parameter "${stray.name}".${didYouMean(stray.name, names)}`);
    }
    const params = doc.params
      .filter((param) => !strays.includes(param))
      .map(({name: param, type, body}) => {
        const known =
          entity.params![names.indexOf(param)]!.type?.text ??
          this.context.analysis.inferredTypeOf(entity, names.indexOf(param));
        // The author's type is worth showing only where the code gives none.
        const [first, ...rest] = body;
        if (!type || (known && !known.startsWith('array[')) || first?.type !== 'paragraph') return {name: param, body};
        return {
          name: param,
          body: [{...first, children: [text('('), inlineCode(type), text(') '), ...first.children]}, ...rest],
        };
      });
    const kept =
      strays.length > 0 ? [{type: 'list', children: [...new Set(strays.map(({item}) => item))]} as List] : [];
    this.context.notes.add(entity, {...doc, body: [...doc.body, ...kept], params});
    this.context.notes.launchNotes.set(entity, launchNote);
  }
}

/** Adds a sidecar to the notes. What fits no symbol stays prose in its section, so nothing is lost. */
export function noteSidecar(sidecar: Source, unit: Unit, context: SidecarContext): Diagnostic[] {
  const merger = new SidecarMerger(sidecar, unit, context);
  for (const piece of readSidecar(sidecar.text))
    if (!('name' in piece) || !merger.take(piece))
      addNote((context.notes.sectionsOf(unit)[piece.section] ??= []), piece.whole);
  return merger.diagnostics;
}
