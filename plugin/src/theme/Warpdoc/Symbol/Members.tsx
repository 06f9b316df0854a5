import {Fragment, type ReactNode} from 'react';
import {summaryOf, type Entry, type ValueRow} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  entry: Entry;
}

/** With fewer methods, the members themselves are in view. */
const MIN_METHODS = 3;
const MIN_BARE_METHODS = 10;

function titleOf({section, labels = []}: Entry | ValueRow): string {
  const access = labels.find((label) => label === 'private' || label === 'protected');
  return section
    ? section + (access ? ` (${access})` : '')
    : access === 'private'
      ? 'Private'
      : access
        ? 'Protected'
        : 'Public';
}

/** A class's members at a glance, by its author's sections and by access. */
export default function Members({entry: {members = [], values = [], privateValues = []}}: Props): ReactNode {
  // A short list of bare names would only repeat what follows it.
  if (members.length < (members.some(({doc}) => doc) ? MIN_METHODS : MIN_BARE_METHODS)) return null;
  const fields = values.concat(privateValues);
  const titles = Array.from(new Set([...values, ...members, ...privateValues].map(titleOf)));
  return (
    <table className="wd-table wd-stacked wd-members">
      <tbody>
        {titles.map((title) => {
          const own = members.filter((member) => titleOf(member) === title);
          const links = fields
            .filter((field) => titleOf(field) === title)
            .map(({name, anchor}) => ({text: name, href: `#${anchor}`}));
          return (
            <Fragment key={title}>
              <tr>
                <th colSpan={2}>{title}</th>
              </tr>
              {links.length > 0 && (
                <tr>
                  <td colSpan={2}>
                    <Links links={links} />
                  </td>
                </tr>
              )}
              {own.map(({name, anchor}, i) => {
                const overloads = own.filter((other) => other.name === name);
                return (
                  overloads[0] === own[i] && (
                    <tr key={anchor}>
                      <td className="wd-links">
                        <Link href={`#${anchor}`}>{name}</Link>
                        {overloads.length > 1 && <small>{` × ${overloads.length}`}</small>}
                      </td>
                      <td>{summaryOf(overloads.find(({doc}) => doc)?.doc)}</td>
                    </tr>
                  )
                );
              })}
            </Fragment>
          );
        })}
      </tbody>
    </table>
  );
}
