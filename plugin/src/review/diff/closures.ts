/** All that one kernel or launch rests on. A large project has thousands of both, each above thousands of pieces. */
import {append, groupBy} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {isGpuFunction} from '../../model/reference.js';
import type {ModelPiece, ModelSymbol} from '../../model/types.js';

/** A piece with all that a walk asks about it. */
export interface Node {
  piece: ModelPiece;
  symbol: ModelSymbol | undefined;
  hasSites: boolean;
  used: Node[];
  /** For each member that it names on an object of unknown class: all the members of that name. */
  namesakes: Node[][];
  owner?: Node;
  /** The root of the latest walk that has come here, and the node that has led it here. */
  root?: Node;
  user?: Node;
  isBehindClass?: boolean;
}

/** In host code, so few members of one name all count, though no class of theirs is in sight. */
const FEW_NAMESAKES = 3;

export class Closures {
  private readonly nodes: Node[];
  private readonly byPiece: Map<ModelPiece, Node>;

  constructor(
    pieces: ModelPiece[],
    describe: (piece: ModelPiece) => Pick<Node, 'symbol' | 'hasSites'>,
    languageOf: (piece: ModelPiece) => string,
  ) {
    const nodes = (this.nodes = pieces.map((piece): Node => ({piece, ...describe(piece), used: [], namesakes: []})));
    this.byPiece = new Map(nodes.map((node) => [node.piece, node]));
    const bySymbol = new Map(nodes.map((node) => [node.symbol?.id, node]));
    const members = groupBy(
      nodes.filter(({piece, symbol}) => piece.uses && symbol?.parent && symbol.role !== 'kernel'),
      ({piece, symbol}) => `${languageOf(piece)} ${shortNameOf(symbol!.name)}`,
    );
    for (const node of nodes) {
      const {piece, symbol} = node;
      node.used = piece.uses?.flatMap((position) => nodes[position] ?? []) ?? [];
      node.namesakes = piece.members?.map((name) => members.get(`${languageOf(piece)} ${name}`) ?? []) ?? [];
      node.owner = symbol?.parent === undefined ? undefined : bySymbol.get(symbol.parent);
    }
  }

  /** The nearest first, and without the root. Each has its `user` until the next walk. A member counts once its class does. */
  below(piece: ModelPiece): Node[] {
    const root: Node = {...this.byPiece.get(piece)!, user: undefined, isBehindClass: false};
    const isSite = piece.runs !== undefined;
    const reached = [root];
    const waiting = new Map<Node | undefined, [member: Node, user: Node][]>();
    const named = new Set<Node[]>();
    const skipped = new Set(piece.skips?.map((position) => this.nodes[position]));
    this.byPiece.get(piece)!.root = root;
    const reach = (node: Node, user: Node): void => {
      if (node.root === root) return;
      // What another launcher does is the business of its own sites. A pruner that names a class does not run what its methods launch.
      const isElsewhere =
        node.symbol?.role === 'kernel'
          ? isSite || !isGpuFunction(user.symbol ?? {})
          : node.hasSites && (isSite ? user !== root : user.isBehindClass);
      if (isElsewhere || skipped.has(node)) return;
      node.root = root;
      node.user = user;
      node.isBehindClass = user.isBehindClass || node.symbol?.kind === 'class';
      reached.push(node);
    };
    for (const node of reached) {
      for (const used of node.used) reach(used, node);
      for (const [member, user] of waiting.get(node) ?? []) reach(member, user);
      for (const members of node.namesakes) {
        if (named.has(members)) continue;
        named.add(members);
        for (const member of members) {
          if (isSite ? member.hasSites || member.piece.only === 'device' : member.piece.only === 'host') continue;
          const isFree = isSite ? members.length <= FEW_NAMESAKES : piece.open && member.symbol!.role !== 'host';
          if (isFree || member.owner?.root === root) reach(member, node);
          else append(waiting, member.owner, [member, node]);
        }
      }
    }
    return reached.slice(1);
  }
}
