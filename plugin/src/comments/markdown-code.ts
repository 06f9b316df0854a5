/** Code and math inside prose, which the `Composer` holds back so that no Markdown is read in them. */
import type {RootContent} from 'mdast';
import {dedent} from './indentation.js';
import {inlineCode, text, type Composer} from './markdown.js';

function toFenced(lang: string, value: string): RootContent {
  return lang === 'math' ? {type: 'math', value} : {type: 'code', lang: lang || undefined, value};
}

/** Holds back Markdown code, in which no other markup counts, and `$...$` math. */
export function holdCodeAndMath(source: string, composer: Composer): string {
  return (
    source
      .replace(
        /^([ \t]*)(`{3,}|~{3,})[ \t]*\{?\.?([\w+]*)[^\n`]*\n([^]*?)^[ \t]*\2[`~]*[ \t]*$/gm,
        (all, margin: string, _, lang: string, code: string) =>
          margin + composer.hold(toFenced(lang, dedent(composer.asWritten(code))), all),
      )
      // GitHub's inline math: $`x_i`$.
      .replace(/\$`([^`\n]+)`\$/g, (all, value: string) => composer.hold({type: 'inlineMath', value}, all))
      // TeX's quotes, which Doxygen knows: `word' and ``two words''.
      .replace(
        /(?<![\w`])(?:`([\w -]+)'|``([\w -]+)'')(?![\w'])(?=[^`]*?(?:\n\s*\n|$)|[^`]*`+[\w -]+')/g,
        (_, single?: string, double?: string) => (single ? `‘${single}’` : `“${double}”`),
      )
      .replace(/(?<![`\\])(`{1,2})(?!`)((?:[^`\n]|\n(?!\s*\n))+)\1(?!`)/g, (all, _, code: string) =>
        composer.hold(
          inlineCode(
            composer
              .asWritten(code)
              .replace(/\s*\n\s*/g, ' ')
              .trim(),
          ),
          all,
        ),
      )
      // A block that starts on the next line may have `\text{if $x > 0$}` in it.
      .replace(/\$\$([^$]+|\n(?:[^$]|\$(?!\$))+)\$\$/g, (all, value: string) =>
        composer.hold({type: 'math', value: value.trim()}, all),
      )
      // Math hugs its dollars, unlike prices and shell variables: `$x_i$`, but not `$5 or $6` or `$HOME/$USER`.
      .replace(/(?<![\w$\\])\$(?!\s)((?:[^$\n]|\n(?!\s*\n))+)(?<!\s)\$(?![\w{(])/g, (all, value: string) =>
        composer.hold({type: 'inlineMath', value: composer.asWritten(value)}, all),
      )
  );
}

/** An example that is set in by less than Markdown's four spaces is known by how its lines end. */
export function holdIndentedCode(source: string, composer: Composer): string {
  if (!source.includes('\n\n ')) return source;
  return source.replace(/(?<=\S\n\n)(?: {2,}\S.*(?:\n+|$))+/g, (block) => {
    const lines = composer
      .asWritten(block)
      .split('\n')
      .filter((line) => line.trim());
    const isCode =
      lines.filter((line) => /[;{}(<]\s*(\/\/.*)?$|^\s*\/\/|,\s+\/\//.test(line)).length * 3 > lines.length;
    if (!isCode || /^\s*([-*+] |\d+[.)] |[@\\])|\uE000/m.test(block)) return block;
    return `${composer.hold({type: 'code', lang: 'cpp', value: dedent(composer.asWritten(block))}, block.trimEnd())}\n\n`;
  });
}

/** Keeps code that is written bare from being read as emphasis, a link or a quotation: `>= 0`, `a*b*c`, `__shared__`, `tile[i](j)`. `**M**ixed` is no code. */
export function holdBareCode(source: string, composer: Composer): string {
  return source.replace(
    /(?<!\w)__(?!\d)\w+|(?<=[\w)\]>])(?<!(?<!\S)\*\*\w[\w &-]{0,80}|(?<!\S)\*\*?\w+\(\))\*+(?=[\w(,)>])|(?<=\b(?:float|double|int|char|void|half|T)\b)\*+|(?<=\w)\[(?=[^\]\n]*\]\()|(?<=^ {0,3})>(?=[=>]| ?\d)/gm,
    (code) => composer.hold(text(code), code),
  );
}
