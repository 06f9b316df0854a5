/** Follows a model's pieces from a change up to the kernels and the launches that rest on it. */
import {append, groupBy, memoize, reachable, unique} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import type {Model, ModelPiece, ModelSymbol} from '../../model/types.js';
import {Closures, type Node} from './closures.js';

/** A kernel whose code or whose launch rests on a piece, with the names on the way from the kernel to that piece. */
export interface Hit {
  kernel: ModelSymbol;
  through: string[];
  isLaunch?: boolean;
  /** The id of the function whose launch or call rests on it. */
  launcher?: string;
}

export const isTuner = (directive: string): boolean => /^@[\w.]*(autotune|heuristics)\(/.test(directive);

export class Graph {
  readonly pieces: ModelPiece[];
  /** The launches and the calls that lead to launches. */
  readonly sites: ModelPiece[];
  private readonly bySymbol: Map<string | undefined, ModelPiece>;
  private readonly sitesByFunction: Map<ModelPiece | undefined, ModelPiece[]>;

  constructor(
    {pieces = []}: Model,
    private readonly symbols: Map<string, ModelSymbol>,
    private readonly languageOf: (piece: ModelPiece) => string,
    private readonly codeOf: (symbol: ModelSymbol) => string | undefined,
  ) {
    this.pieces = pieces;
    this.sites = pieces.filter(({runs}) => runs !== undefined);
    this.bySymbol = new Map(pieces.map((piece) => [piece.symbol, piece]));
    this.sitesByFunction = groupBy(this.sites, ({from}) => pieces[from ?? -1]);
  }

  pieceOf({id}: {id: string}): ModelPiece | undefined {
    return this.bySymbol.get(id);
  }

  symbolOf(piece: ModelPiece | undefined): ModelSymbol | undefined {
    return this.symbols.get(piece?.symbol ?? '');
  }

  usedBy({uses = []}: ModelPiece): ModelPiece[] {
    return uses.flatMap((position) => this.pieces[position] ?? []);
  }

  targetOf({runs}: ModelPiece): ModelPiece | undefined {
    return this.pieces[runs ?? -1];
  }

  sitesIn(fn: ModelPiece): ModelPiece[] {
    return this.sitesByFunction.get(fn) ?? [];
  }

  /** The kernel itself, or those that a function may launch through any of its callees. */
  readonly kernelsUnder = memoize((start: ModelPiece | undefined): ModelSymbol[] => {
    const run = reachable(start ? [start] : [], (fn) => this.sitesIn(fn).flatMap((site) => this.targetOf(site) ?? []));
    return [...run].flatMap((piece) => (this.symbolOf(piece)?.role === 'kernel' ? this.symbolOf(piece)! : []));
  });

  /** The kernels and the sites that may rest on any of these. */
  private rootsAbove(changed: Set<ModelPiece>): ModelPiece[] {
    const users = new Map<ModelPiece | string, ModelPiece[]>();
    for (const piece of this.pieces)
      for (const used of [...this.usedBy(piece), ...(piece.members ?? [])]) append(users, used, piece);
    const above = reachable<ModelPiece | string>(changed, (node) => {
      const symbol = typeof node === 'string' ? undefined : this.symbolOf(node);
      return [...(users.get(node) ?? []), ...(symbol?.parent ? [shortNameOf(symbol.name)] : [])];
    });
    return this.pieces.filter(
      (piece) => above.has(piece) && (piece.runs !== undefined || this.symbolOf(piece)?.role === 'kernel'),
    );
  }

  /** The kernels that a site launches, or leads to. */
  hitsOf(site: ModelPiece, through: string[] = []): Hit[] {
    return this.kernelsUnder(this.targetOf(site)).map((kernel) => ({
      kernel,
      through,
      isLaunch: true,
      launcher: this.pieces[site.from ?? -1]?.symbol,
    }));
  }

  /** `@triton.autotune(configs=make_configs())` chooses how a kernel is launched, and is no part of its code. */
  private isTuning(kernel: ModelSymbol, first: ModelSymbol | undefined): true | undefined {
    const {role, name = ''} = first ?? {};
    const names = (text: string): boolean => text.split(/\W+/).includes(name.split('.')[0]!);
    const isInTuner = kernel.directives?.filter(isTuner).some(names);
    return (isInTuner && (role === 'host' || !names(this.codeOf(kernel) ?? name))) || undefined;
  }

  /** For each of these pieces, the kernels that rest on it, each by its shortest way. Those whose code does come first. */
  reach(changed: Set<ModelPiece>): Map<ModelPiece, Hit[]> {
    const hits = new Map<ModelPiece, Hit[]>();
    const describe = (piece: ModelPiece): Pick<Node, 'symbol' | 'hasSites'> => ({
      symbol: this.symbolOf(piece),
      hasSites: this.sitesByFunction.has(piece),
    });
    const closures = new Closures(this.pieces, describe, this.languageOf);
    for (const root of this.rootsAbove(changed)) {
      const [kernel, launcher] = [root, this.pieces[root.from ?? -1]].map((piece) => this.symbolOf(piece));
      for (const node of closures.below(root).filter(({piece}) => changed.has(piece))) {
        const way = [node];
        while (way[0]!.user!.user) way.unshift(way[0]!.user!);
        const through = way.slice(0, -1).flatMap(({symbol}) => symbol?.name ?? []);
        const own = kernel
          ? [{kernel, through, isLaunch: this.isTuning(kernel, way[0]!.symbol)}]
          : this.hitsOf(root, unique([...(launcher ? [launcher.name] : []), ...through]));
        for (const hit of own) append(hits, node.piece, hit);
      }
    }
    return hits;
  }
}
