import type {Node} from 'web-tree-sitter';
import type {FileFacts, Include} from '../../../facts/file.js';
import {joinDotted} from '../../../model/ids.js';
import {tooDeep} from '../../grammars.js';
import {childrenOf, lineOf, oneLine} from './nodes.js';

export interface Scan {
  comments: {from: number; to: number}[];
  /** The code's tokens, and an entry where each statement starts. */
  tokens: {kind: string; text: string; at: number}[];
  /** The names that some function assigns to from within. */
  rebound: Set<string>;
}

function readImport(node: Node): Include[] {
  const line = lineOf(node);
  const names = node
    .childrenForFieldName('name')
    .map((item) => ({
      name: oneLine(item.childForFieldName('name') ?? item),
      alias: item.childForFieldName('alias')?.text,
    }));
  if (node.type === 'import_statement') {
    return names.map(({name, alias}) => ({
      name,
      line,
      bindings: [alias ? {local: alias, target: name} : {local: name.split('.')[0]!, target: name.split('.')[0]!}],
    }));
  }
  const module = oneLine(node.childForFieldName('module_name') ?? node);
  const bindings = names.map(({name, alias}) => ({local: alias ?? name, target: joinDotted(module, [name])}));
  return [{name: module, line, bindings: names.length > 0 ? bindings : [{local: '*', target: module}]}];
}

/** Visits every node in order, without recursion. */
function walk(root: Node, visit: (type: string, depth: number, node: () => Node, isLeaf: boolean) => void): void {
  const cursor = root.walk();
  try {
    for (let depth = 0; depth >= 0;) {
      const type = cursor.nodeType;
      const hasChild = type !== 'string' && cursor.gotoFirstChild();
      if (hasChild) cursor.gotoParent();
      visit(type, depth, () => cursor.currentNode, !hasChild);
      if (hasChild && cursor.gotoFirstChild()) depth++;
      else
        while (depth >= 0 && (depth === 0 || !cursor.gotoNextSibling()))
          depth = depth > 0 && cursor.gotoParent() ? depth - 1 : -1;
    }
  } finally {
    cursor.delete();
  }
}

/** One pass over a whole module. It adds the imports and the first syntax error to the facts. */
export function scanModule(root: Node, facts: FileFacts, maxNesting: number): Scan {
  const {comments, tokens, rebound}: Scan = {comments: [], tokens: [], rebound: new Set()};
  walk(root, (type, depth, current, isLeaf) => {
    if (depth > maxNesting) throw tooDeep(maxNesting, lineOf(current()));
    if (type === 'import_statement' || type === 'import_from_statement') facts.includes.push(...readImport(current()));
    if (type === 'global_statement' || type === 'nonlocal_statement')
      for (const {text: name} of childrenOf(current())) rebound.add(name);
    if (!isLeaf && type !== 'ERROR' && !type.endsWith('_statement')) return;
    const node = current();
    if (type === 'comment') comments.push({from: node.startIndex, to: node.endIndex});
    else if (isLeaf)
      tokens.push({
        kind: type === 'identifier' ? 'word' : 'punctuation',
        text: node.text.replaceAll("'", '"'),
        at: node.startIndex,
      });
    else tokens.push({kind: 'statement', text: String(depth), at: node.startIndex});
    if ((type === 'ERROR' || node.isMissing) && facts.problems.length === 0) {
      facts.problems.push({
        rule: 'syntax',
        line: lineOf(node),
        message: 'This is not valid Python. What could be read around it is kept.',
      });
    }
  });
  return {comments, tokens, rebound};
}
