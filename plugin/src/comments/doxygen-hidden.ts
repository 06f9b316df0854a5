/** The commands that put no text on a page. */
import {command} from './doxygen-inline.js';

const HIDDEN = [
  // No section is enabled, as in a Doxyfile with no ENABLED_SECTIONS.
  command(String.raw`cond\b[^]*?[@\\]endcond\b`),
  command(String.raw`(man|rtf|xml|docbook)only\b[^]*?[@\\]end\1only\b`),
  // These steer Doxygen's graphs, indexes and layout, and take the rest of their line.
  command(
    String.raw`(?:noop|addindex|qualifier|extends|implements|concept|module|package|property|interface|category|protocol|idlexcept|(?:latex|rtf|man|docbook|xml)include|dontinclude|skip(?:line)?|until|showdate)\b.*`,
  ),
  command(
    String.raw`(?:(?:hide)?(?:call|caller|include|includedby|directory|collaboration|inheritance|group)graph|(?:show|hide)(?:refby|refs|inlinesource|enumvalues)|(?:private|protected|public)section|pure|static|(?:end)?secreflist)\b`,
  ),
];
const CONDITIONAL = command(
  String.raw`if(not)?\s+\S+([^]*?)(?:[@\\]elseif\b[^]*?)?(?:[@\\]else\b([^]*?))?[@\\]endif\b`,
);

export function withoutHidden(source: string): string {
  if (!/[@\\]/.test(source)) return source;
  const chosen = source.replace(CONDITIONAL, (_, not: string | undefined, first: string, otherwise: string = '') =>
    not ? first : otherwise,
  );
  return HIDDEN.reduce((rest, pattern) => rest.replace(pattern, ''), chosen);
}
