import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';

export interface ExportContext {
  index: ReferenceIndex;
  title: string;
  /** The name of the documented folder, which may be a Python package. */
  folderName: string;
  /** The whole address of a path below the site's base URL. */
  addressOf(url: string): string;
  /** The path of a page's HTML file, with its anchor, from the reference's index. */
  fileOf(url: string): string;
}

/** Makes files for other tools, by their paths from the reference's index. */
export type Export = (context: ExportContext) => [path: string, content: string | Uint8Array][];

/** What another project can name: no lambda, and no specialization. */
export function namedSymbols({index}: ExportContext): RefSymbol[] {
  const isGeneral = (symbol: RefSymbol | undefined): boolean =>
    !symbol || (!symbol.specializes && isGeneral(index.ownerOf(symbol)));
  return index.symbols.filter(
    (symbol) => symbol.url && symbol.enclosing === undefined && !symbol.borrowsName && isGeneral(symbol),
  );
}
