import type {RootContent} from 'mdast';
import type {Aside, Prose} from '../model/doc.js';
import {dedent} from './indentation.js';
import {Composer, inlineCode, text} from './markdown.js';
import {holdBareCode, holdCodeAndMath} from './markdown-code.js';
import {keepLineBreaks} from './plain.js';
import {holdRestTables} from './rest-tables.js';

const DIRECTIVES: Record<string, [label: string, tone?: Aside['tone']]> = {
  note: ['Note', 'note'],
  tip: ['Tip', 'info'],
  hint: ['Hint', 'info'],
  important: ['Important', 'info'],
  todo: ['To do', 'info'],
  warning: ['Warning', 'warning'],
  caution: ['Caution', 'warning'],
  attention: ['Attention', 'warning'],
  deprecated: ['Deprecated', 'warning'],
  danger: ['Danger', 'danger'],
  seealso: ['See also'],
  versionadded: ['Since'],
  versionchanged: ['Changed in'],
};

/** The lines below that are blank, or indented further than the margin in group 1. */
const INDENTED = String.raw`((?:\n+\1[ \t]+.*)*)`;

function toDirective(name: string, argument: string, content: string): RootContent | undefined {
  if (/^(code|code-block|sourcecode)$/.test(name))
    return {type: 'code', lang: argument || 'python', value: content.replace(/^(:[\w-]+:.*\n)+\s*/, '')};
  if (name === 'math') return {type: 'math', value: `${argument}\n${content}`.trim()};
  if (name === 'image') return {type: 'image', url: argument, alt: /:alt: (.*)/.exec(content)?.[1] ?? ''};
  if (!Object.hasOwn(DIRECTIVES, name)) return undefined;
  const [label, tone] = DIRECTIVES[name]!;
  return {type: 'aside', label, tone, children: readRest(`${argument}\n${content}`.trim())};
}

function toRole(role: string, content: string): RootContent {
  if (role === 'math') return {type: 'inlineMath', value: content};
  if (!/^(py:|c:|cpp:)?(func|meth|class|obj|attr|data|const|exc|any|member|var|type)$/.test(role))
    return inlineCode(content);
  const [, label, written = content] = /^(.*?)\s*<(.+)>$/.exec(content) ?? [];
  const target = written.replace(/^[~!.]+/, '');
  const shown = written.startsWith('~') ? target.split('.').at(-1)! : target;
  return {type: 'reference', target, explicit: true, children: [label ? text(label) : inlineCode(shown)]};
}

/** Reads a docstring's prose: Markdown, and the parts of reStructuredText that Markdown lacks. */
export function readRest(source: string): Prose {
  const composer = new Composer();
  const held = holdRestTables(source, composer)
    .replace(/^(?:([-=~^"#*])\1{2,}\n)?(\w.*)\n([-=~^"#*])\3{2,}$/gm, (all, _, title: string) =>
      all.length - all.lastIndexOf('\n') > title.length ? `### ${title}` : all,
    )
    .replace(
      new RegExp(String.raw`^( *)\.\. +([\w-]+):: *(.*)${INDENTED}`, 'gm'),
      (all, margin: string, name: string, argument: string, content: string) => {
        const node = toDirective(name, argument, dedent(content));
        return node ? margin + composer.hold(node, all) : all;
      },
    )
    .replace(
      new RegExp(String.raw`^( *)(.*)::(?=\n\n)${INDENTED}`, 'gm'),
      (all, margin: string, lead: string, code: string) =>
        code
          ? `${margin}${lead}${/\S$/.test(lead) ? ':' : ''}${composer.hold({type: 'code', lang: 'python', value: dedent(code)}, code)}`
          : all,
    )
    .replace(/^ *>>> .*(?:\n *[^\s`].*)*/gm, (all) =>
      composer.hold({type: 'code', lang: 'python', value: dedent(all)}, all),
    )
    .replace(/:([\w:]+):`([^`]+)`/g, (all, role: string, content: string) => composer.hold(toRole(role, content), all))
    .replace(/`([^`<]+?)\s*<([^`>]+)>`__?/g, (all, label: string, url: string) =>
      composer.hold({type: 'link', url, children: [text(label)]}, all),
    );
  return composer.blocks(keepLineBreaks(holdBareCode(holdCodeAndMath(held, composer), composer), composer));
}
