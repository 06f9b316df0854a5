/** Phrases of licences and copyright notices: "Licensed under the Apache License", but not "Draws the copyright sign". */
const LICENCE =
  /\b((?<!\b(the|a|its|each) )copyright\b|copyright (file|holder|owner)|spdx-|all rights reserved|licen[sc]ed (under|to)|permission is hereby granted|redistributions? (and use|of source|in binary)|provided "?as is|without (any )?warrant|(apache|mit|bsd|(general|mozilla|eclipse) public|software) licen[sc]e|(copy of|terms of|under|with) the licen[sc]e|licenses\/licen[sc]e|licen[sc]e (file|agreement)|neither the name of|this software is provided|above copyright|contributors may be used|is free software)|\(c\) \d{4}|©/i;
/** What stands beside a licence, often in a comment of its own: "Questions? Contact the maintainers". */
const LICENCE_TAIL =
  /^\s*(questions\? |(for \w+,? )?(please )?(contact|e-?mail)\b.*\w@\w|(please )?(send|report|direct) (bug|question|comment)s?\b|this (source )?file is (a )?part of\b|(for details, |please )?see (the )?(top-level |file |accompanying )*(LICEN[SC]E|COPYING|COPYRIGHT|NOTICE)\b|under the terms of contract\b|the u\.s\. government\b|produced at the\b)/i;

/** Drops the paragraphs from the first to the last that read as a licence, and its tails. */
export function withoutLicence(source: string): string {
  // A `@copyright` line alone is a part of a description.
  const hasLicence = LICENCE.test(source.replace(/[@\\]copyright\b.*/g, ''));
  if (!hasLicence) return LICENCE_TAIL.test(source) && !/\n\s*\n|\. [A-Z]|\.\n/.test(source) ? '' : source;
  const paragraphs = source.split(/\n\s*\n|\n(?=\s*[@\\](?:file|brief|copyright)\b)/);
  const isLicence = (paragraph: string): boolean =>
    !/^\s*[@\\](file|brief)\b/.test(paragraph) && LICENCE.test(paragraph.replace(/\s+/g, ' '));
  const [first, last] = [paragraphs.findIndex(isLicence), paragraphs.findLastIndex(isLicence)];
  return paragraphs.filter((paragraph, i) => (i < first || i > last) && !LICENCE_TAIL.test(paragraph)).join('\n\n');
}
