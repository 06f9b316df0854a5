import bibtex from 'bibtex-parse';
import type {Paragraph} from 'mdast';
import {text} from '../comments/markdown.js';
import {compareText} from '../model/collections.js';
import {toProseAnchor} from '../model/ids.js';
import type {RefTopic} from '../model/reference.js';

type Work = ReturnType<typeof bibtex.entries>[number];

function toParagraph(key: string, work: Work): Paragraph {
  const parts = [work.AUTHOR, work.TITLE, work.JOURNAL ?? work.BOOKTITLE ?? work.PUBLISHER, work.YEAR].filter(Boolean);
  const url = work.DOI ? `https://doi.org/${`${work.DOI}`.replace(/.*doi\.org\//, '')}` : `${work.URL}`;
  return {
    type: 'paragraph',
    children: [
      {type: 'anchor', id: toProseAnchor(key)},
      {type: 'strong', children: [text(`[${key}] `)]},
      text(`${parts.join('. ')}. `),
      ...(/^https?:\/\//.test(url) ? [{type: 'link' as const, url, children: [text(url)]}] : []),
    ],
  };
}

/** The works that `@cite` names, from the folder's BibTeX files, which are read at the first citation. */
export class Bibliography {
  private works: Map<string, Work> | undefined;
  private readonly cited = new Map<string, Work>();

  constructor(
    private readonly url: string,
    private readonly files: string[],
    private readonly read: (file: string) => string,
    private readonly report: (file: string, reason: string) => void,
  ) {}

  private readAll(): Work[] {
    return this.files.flatMap((file) => {
      try {
        return bibtex.entries(this.read(file));
      } catch (error) {
        this.report(file, (error as Error).message);
        return [];
      }
    });
  }

  /** The address of a work, if it is known. */
  cite(key: string): string | undefined {
    this.works ??= new Map(this.readAll().map((work) => [`${work.key}`.toLowerCase(), work]));
    const work = this.works.get(key.toLowerCase());
    if (work) this.cited.set(`${work.key}`, work);
    return work && `${this.url}#${toProseAnchor(`${work.key}`)}`;
  }

  get topics(): RefTopic[] {
    const body = [...this.cited].sort(([a], [b]) => compareText(a, b)).map(([key, work]) => toParagraph(key, work));
    return body.length > 0 ? [{title: 'Bibliography', url: this.url, body, members: [], subtopics: []}] : [];
  }
}
