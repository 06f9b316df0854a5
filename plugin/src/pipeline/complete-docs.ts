import {createRequire} from 'node:module';
import type Katex from 'katex';
import {basePathOf} from '../link/addresses.js';
import {ProseLinker, type Unresolved} from '../link/prose.js';
import type {SymbolIndex} from '../link/symbol-index.js';
import {gatherTopics, toTopicUrls, type Topic} from '../link/topics.js';
import {mapDoc, type Prose} from '../model/doc.js';
import {fileNameOf, folderOf, type Section} from '../model/ids.js';
import {decode} from '../sources/decode.js';
import {readInside, readSources} from '../sources/read.js';
import type {Project} from './project.js';

/** What authors wrote beside the symbols' own comments. */
export interface Writings {
  topics: Topic[];
  /** Each folder's README, read when it is asked for. */
  introOf(folder: string): Prose | undefined;
  symbols: SymbolIndex;
  unresolved: Unresolved[];
  hasMath(): boolean;
}

const require = createRequire(import.meta.url);

/** Merges sidecars, and then completes every description. Adds its faults to the program's diagnostics. */
export async function completeDocs(
  {folder, options, program, analysis}: Omit<Project, keyof Writings>,
  files: string[],
): Promise<Writings> {
  const paged = program.units.filter(({url}) => url);
  const markdown = files.filter((file) => /\.md$/i.test(file));
  // The Markdown parser takes a while to load, and a cached run may not need it.
  const reader = markdown.length > 0 ? await import('../comments/sidecar.js') : undefined;
  if (reader) {
    const {findSidecars, mergeSidecar} = await import('../link/sidecars.js');
    const sidecars = findSidecars(markdown, paged);
    const {sources, diagnostics} = readSources(folder, [...sidecars.keys()], options);
    program.diagnostics.push(
      ...diagnostics,
      ...sources.flatMap((source) =>
        mergeSidecar(source, sidecars.get(source.path)!, (fn, param) => analysis.inferredTypeOf(fn, param)),
      ),
    );
  }

  const groupUrls = toTopicUrls(paged, basePathOf(options));
  let hasMath = false;
  const linker = new ProseLinker(program, {
    files,
    groupUrls,
    read: (path) => decode(readInside(folder, path, options.maxFileBytes), options.encoding),
    drawMath: (tex, displayMode) => {
      hasMath = true;
      return (require('katex') as typeof Katex).renderToString(tex, {displayMode, strict: false, maxSize: 20});
    },
  });
  for (const unit of paged) {
    const complete = (prose: Prose): Prose => linker.complete(prose, {path: unit.path, line: 1, unit});
    unit.doc &&= mapDoc(unit.doc, complete);
    for (const [section, prose] of Object.entries(unit.notes ?? {})) unit.notes![section as Section] = complete(prose);
    for (const [library, prose] of unit.libraryNotes ?? []) unit.libraryNotes!.set(library, complete(prose));
    for (const entity of unit.entities)
      for (const local of entity.body?.locals ?? []) local.doc &&= mapDoc(local.doc, complete);
    for (const entity of unit.entities) if (!entity.definitions) linker.completeEntity(entity);
  }

  const topics = gatherTopics(paged, groupUrls, linker);
  program.diagnostics.push(...linker.diagnostics);

  const readmes = new Map(
    markdown.filter((file) => /^readme\.md$/i.test(fileNameOf(file))).map((file) => [folderOf(file), file]),
  );
  const introOf = (path: string): Prose | undefined => {
    const [readme] = readSources(folder, readmes.has(path) ? [readmes.get(path)!] : [], options).sources;
    return readme && linker.complete(reader!.readMarkdown(readme.text), {path: readme.path, line: 1});
  };
  return {topics, introOf, symbols: linker.index, unresolved: [...linker.unresolved], hasMath: () => hasMath};
}
