import {dedentAfterFirstLine} from './indentation.js';

/** A line that is only drawn: `--------` or `* * * *`. */
const RULE = /^\s*([-=*#/~_+<>.^!%])(?:\s?\1){3,}[\s*/+#-]*$/;
/** `//! [launch]`, which marks a piece of code for `@snippet`. */
const SNIPPET_MARKER = /^\s*\/\/[/!]\s*\[[\w -]+\]\s*$/;
/** A first line that heads a part of the file: "Device code", "contiguous kernels". */
const PART_TITLE =
  /^(((cuda|gpu|hip|device|host|helper|utility) )*(kernels|kernel code|code|functions)|(?!launch|run|call|start|build|compil|load|regist|creat|select|get|init|test|exec)[\w-]+ kernels)( definitions)?[.:]?(\n+|$)/i;
/** How a comment starts that tells a linter or an analyser something about the line below it. */
export const LINTER_DIRECTIVE =
  /^\s*(NOLINT|cppcheck-suppress|coverity\s*\[|codechecker_|(codeql|lgtm)\s*\[|nosemgrep|PRQA |parasoft-|polyspace |lint -|AXIVION |-V::?\d|[\w-]+[-: ](disable|ignore)[- ]next|warpdoc-ignore)/;
/** A line for any tool, which is no part of a description: `clang-format off`. */
const TOOL_DIRECTIVE = new RegExp(
  `${LINTER_DIRECTIVE.source}|${/^\s*(clang-format o|noqa|type: ignore|pylint:|ruff:|flake8:|mypy:|fmt: o|isort:|IWYU|pyre-|pyright:|LCOV_EXCL|GCOVR_EXCL|cspell:|codespell:|yapf:|@(lint-|nolint\b|generated\s*$|noautodeps\b|manual\b|oncall\b|format\s*$|HEADER\s*$)|-\*-|!\/|vim?:)/.source}`,
);

/** A script for Cog, which writes the code below it. */
const GENERATOR = /\[\[\[cog\b[^]*?\]\]\](\s*\[\[\[end\]\]\])?/g;

/** One line with no rule or code fence in it, as most comments are: `// Scales each row.` */
const BARE_LINE = /^\/\/ *([A-Za-z\d](?:[\w ,.:;()'+-]*[\w.:)])?)$/;

/** The text of one comment, or of a run of line comments, without marks and rules. */
export function stripMarks(raw: string): string {
  const line = BARE_LINE.exec(raw)?.[1];
  if (line) return TOOL_DIRECTIVE.test(line) ? '' : line.replace(PART_TITLE, '');
  const lines = raw.startsWith('/*')
    ? withoutStars(
        raw
          .replace(/^\/\*[*!]*<?/, '')
          .replace(/\*+\/$/, '')
          .split('\n'),
      )
    : raw
        .split('\n')
        .map((line) =>
          RULE.test(line) || SNIPPET_MARKER.test(line) ? '' : line.replace(/^\s*(?:\/\/+!?<?|#+:?)/, ''),
        );
  let inCode = false;
  const kept = lines
    .filter((line) => !TOOL_DIRECTIVE.test(line))
    .map((line) => {
      if (/```|~~~|[@\\](end)?(code|verbatim)\b/.test(line)) inCode = !inCode;
      else if (!inCode) return RULE.test(line) ? '' : line.replace(/^\s*[-=*/]{4,} | (?:[-=*/]{4,}|\s\*|\/\/)$/g, '');
      return line;
    });
  const text = kept.join('\n').replace(GENERATOR, '').replaceAll('\t', '    ');
  return dedentAfterFirstLine(raw.startsWith('/*') ? text : `\n${text}`).replace(PART_TITLE, '');
}

/** Takes the `*` from the margin of a block comment, if at least half of its later lines have one. */
function withoutStars(lines: string[]): string[] {
  const starred =
    lines.slice(1).filter((line) => /^\s*\*/.test(line)).length * 2 >=
    lines.slice(1).filter((line) => line.trim()).length;
  return starred ? lines.map((line, i) => (i === 0 ? line : line.replace(/^\s*\*+(?!\w+\*)/, ''))) : lines;
}
