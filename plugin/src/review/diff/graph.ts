/** Follows a model's pieces from a change up to the kernels and the launches that rest on it. */
import {append, groupBy, memoize, reachable, unique} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {isGpuFunction} from '../../model/reference.js';
import type {Model, ModelPiece, ModelSymbol} from '../../model/types.js';

/** A kernel whose code or whose launch rests on a piece, with the names on the way from the kernel to that piece. */
export interface Hit {
  kernel: ModelSymbol;
  through: string[];
  isLaunch?: boolean;
  /** The id of the function whose launch or call rests on it. */
  launcher?: string;
}

/** In host code, so few members of one name all count, though no class of theirs is in sight. */
const FEW_NAMESAKES = 3;

export const isTuner = (directive: string): boolean => /^@[\w.]*(autotune|heuristics)\(/.test(directive);

export class Graph {
  readonly pieces: ModelPiece[];
  /** The launches and the calls that lead to launches. */
  readonly sites: ModelPiece[];
  private readonly bySymbol: Map<string | undefined, ModelPiece>;
  private readonly sitesByFunction: Map<ModelPiece | undefined, ModelPiece[]>;
  private readonly namesakes: Map<string, ModelPiece[]>;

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
    this.namesakes = groupBy(
      pieces.filter((piece) => piece.uses && this.symbolOf(piece)?.parent && this.symbolOf(piece)!.role !== 'kernel'),
      (piece) => `${languageOf(piece)} ${shortNameOf(this.symbolOf(piece)!.name)}`,
    );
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

  /** What a kernel or a site rests on, each with the piece that leads to it. A member counts once its class does. */
  private closureOf(root: ModelPiece): Map<ModelPiece, ModelPiece | undefined> {
    const isSite = root.runs !== undefined;
    const reached = new Map<ModelPiece, ModelPiece | undefined>([[root, undefined]]);
    const waiting = new Map<ModelPiece | undefined, [member: ModelPiece, user: ModelPiece][]>();
    const named = new Set<string>();
    const skipped = new Set(root.skips?.map((position) => this.pieces[position]));
    // A pruner that names a class does not run what that class's methods launch.
    const isBehindClass = (piece: ModelPiece | undefined): boolean =>
      !!piece && (this.symbolOf(piece)?.kind === 'class' || isBehindClass(reached.get(piece)));
    const reach = (piece: ModelPiece, user: ModelPiece): void => {
      // What another launcher does is the business of its own sites.
      const isKernel = this.symbolOf(piece)?.role === 'kernel';
      const isElsewhere = isKernel
        ? isSite || !isGpuFunction(this.symbolOf(user) ?? {})
        : this.sitesIn(piece).length > 0 && (isSite ? user !== root : isBehindClass(user));
      if (!reached.has(piece) && !isElsewhere && !skipped.has(piece)) reached.set(piece, user);
    };
    for (const piece of reached.keys()) {
      for (const used of this.usedBy(piece)) reach(used, piece);
      for (const [member, user] of waiting.get(piece) ?? []) reach(member, user);
      for (const name of piece.members?.map((member) => `${this.languageOf(piece)} ${member}`) ?? []) {
        if (named.has(name)) continue;
        named.add(name);
        const members = this.namesakes.get(name) ?? [];
        for (const member of members.filter((one) => !isSite || this.sitesIn(one).length === 0)) {
          const {parent, role} = this.symbolOf(member)!;
          const owner = this.bySymbol.get(parent);
          const isFree = isSite ? members.length <= FEW_NAMESAKES : root.open && role !== 'host';
          if (isFree || (owner && reached.has(owner))) reach(member, piece);
          else append(waiting, owner, [member, piece]);
        }
      }
    }
    return reached;
  }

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
  private isTuning(
    root: ModelPiece,
    piece: ModelPiece,
    reached: Map<ModelPiece, ModelPiece | undefined>,
  ): true | undefined {
    const user = reached.get(piece)!;
    if (user !== root) return this.isTuning(root, user, reached);
    const {role, name = ''} = this.symbolOf(piece) ?? {};
    const tuners = this.symbolOf(root)!.directives?.filter(isTuner);
    const names = (text: string): boolean => text.split(/\W+/).includes(name.split('.')[0]!);
    const isOutside = role === 'host' || !names(this.codeOf(this.symbolOf(root)!) ?? name);
    return (isOutside && tuners?.some(names)) || undefined;
  }

  /** For each of these pieces, the kernels that rest on it, each by its shortest way. Those whose code does come first. */
  reach(changed: Set<ModelPiece>): Map<ModelPiece, Hit[]> {
    const hits = new Map<ModelPiece, Hit[]>();
    for (const root of this.rootsAbove(changed)) {
      const reached = this.closureOf(root);
      for (const piece of [...reached.keys()].filter((one) => one !== root && changed.has(one))) {
        const through: string[] = [];
        for (let user = reached.get(piece); user && user !== root; user = reached.get(user))
          through.unshift(...(this.symbolOf(user) ? [this.symbolOf(user)!.name] : []));
        const launcher = this.symbolOf(this.pieces[root.from ?? -1]);
        const own = root.symbol
          ? [{kernel: this.symbolOf(root)!, through, isLaunch: this.isTuning(root, piece, reached)}]
          : this.hitsOf(root, unique([...(launcher ? [launcher.name] : []), ...through]));
        for (const hit of own) append(hits, piece, hit);
      }
    }
    return hits;
  }
}
