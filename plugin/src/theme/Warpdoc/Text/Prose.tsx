import {createElement, Fragment, type ReactNode} from 'react';
import type {Prose as Nodes} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import Link from '@theme/Warpdoc/Link';
import Listing from '@theme/Warpdoc/Text/Listing';

export interface Props {
  nodes: Nodes | undefined;
}

const TAGS: Record<string, string> = {
  paragraph: 'p',
  emphasis: 'em',
  strong: 'strong',
  delete: 'del',
  blockquote: 'blockquote',
  listItem: 'li',
};

const BLOCKS = /^(paragraph|heading|blockquote|list|listItem|aside|table|tableRow|tableCell|thematicBreak)$/;
const HOLDS_TEXT = /^(paragraph|heading|emphasis|strong|delete|script)$/;

/** A browser moves a block out of a line of text, and a link out of a link, so that React no longer knows its page. */
type Place = 'block' | 'text' | 'link';

function renderAll(nodes: Nodes | undefined, place: Place): ReactNode {
  return nodes?.map((node, i) => <Fragment key={i}>{render(node, place)}</Fragment>);
}

function render(node: Nodes[number], place: Place): ReactNode {
  const isLink = node.type === 'link' || node.type === 'reference';
  const inner = isLink ? 'link' : place === 'block' && HOLDS_TEXT.test(node.type) ? 'text' : place;
  const children = 'children' in node && renderAll(node.children, inner);
  if (isLink && place === 'link') return children;
  if (place !== 'block' && BLOCKS.test(node.type)) return <> {children}</>;
  switch (node.type) {
    case 'text':
      return node.value;
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'code':
      return place === 'block' ? (
        <Listing text={node.value} language={node.lang ?? undefined} />
      ) : (
        <code>{node.value}</code>
      );
    case 'anchor':
      return <span id={node.id} />;
    case 'break':
      return <br />;
    case 'thematicBreak':
      return <hr />;
    case 'link':
    case 'reference':
      return <Link href={node.url}>{children}</Link>;
    case 'image':
      return <img src={node.url} alt={node.alt ?? ''} loading="lazy" />;
    case 'heading':
      // An author's heading is no part of the page's outline.
      return (
        <p className="wd-prose-heading" data-depth={node.depth}>
          {children}
        </p>
      );
    case 'list':
      return node.ordered ? <ol start={node.start ?? undefined}>{children}</ol> : <ul>{children}</ul>;
    case 'script':
      return createElement(node.tag, null, children);
    case 'math':
    case 'inlineMath':
      // KaTeX made this HTML at build time, with untrusted commands off.
      return createElement(node.type === 'math' && place === 'block' ? 'div' : 'span', {
        dangerouslySetInnerHTML: {__html: node.data?.html ?? ''},
      });
    case 'aside':
      return node.tone ? (
        <Admonition type={node.tone} title={node.label}>
          {children}
        </Admonition>
      ) : (
        <div className="wd-aside">
          <b>{node.label}</b>
          <div>{children}</div>
        </div>
      );
    case 'table':
      return (
        <table tabIndex={0}>
          <tbody>
            {node.children.map((row, i) => (
              <tr key={i}>
                {row.children.map((cell, j) =>
                  createElement(i === 0 ? 'th' : 'td', {key: j}, <Prose nodes={cell.children} />),
                )}
              </tr>
            ))}
          </tbody>
        </table>
      );
    default:
      return TAGS[node.type] ? createElement(TAGS[node.type]!, null, children) : children;
  }
}

/** An author's words. They arrive as a syntax tree with no HTML in it, so nothing in them can become markup. */
export default function Prose({nodes}: Props): ReactNode {
  return renderAll(nodes, 'block');
}
