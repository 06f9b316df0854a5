/** Questions about the nodes of Python's syntax tree. */
import type {Node} from './tree.js';

const MAX_VALUE_LENGTH = 400;

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({type}) => type !== 'comment' && type !== 'line_continuation') ?? [];
}

/** The node's text on one line, without comments. */
export function oneLine(node: Node): string {
  const whole = node.text.includes('#')
    ? node.descendantsOfType('comment').reduce((text, comment) => text.replace(comment.text, ''), node.text)
    : node.text;
  const text = whole.replace(/\\?\s+/g, ' ').replace(/(?<=[([{]) |,? (?=[)\]}])/g, '');
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

export function stringContent(node: Node | undefined): string | undefined {
  if (node?.type === 'concatenated_string') return childrenOf(node).map(stringContent).join('');
  return node?.type === 'string'
    ? node.text.slice(node.firstChild!.text.length, -node.lastChild!.text.length || undefined)
    : undefined;
}
