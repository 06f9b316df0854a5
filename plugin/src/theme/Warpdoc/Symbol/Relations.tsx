import {Fragment, type ReactNode} from 'react';
import type {Entry, LinkList} from 'docusaurus-plugin-warpdoc/client';
import Label from '@theme/Warpdoc/Text/Label';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  relations: NonNullable<Entry['relations']>;
}

/** Each list is one call, with the functions that it may mean. */
function Choices({lists, separator}: {lists: LinkList[]; separator?: string}): ReactNode {
  if (lists.length === 1) return <Links {...lists[0]!} separator={separator} />;
  return (
    <details className="wd-fold">
      <summary>{`The candidates for ${lists.length} names`}</summary>
      <ul className="wd-plain wd-paths">
        {lists.map((list, i) => (
          <li key={i}>
            <Links {...list} separator={separator} />
          </li>
        ))}
      </ul>
    </details>
  );
}

/** What an entry is linked to. Each label stands once. */
export default function Relations({relations}: Props): ReactNode {
  return Array.from(new Set(relations.map(([label]) => label)), (label) => (
    <Fragment key={label}>
      <dt>
        <Label>{label}</Label>
      </dt>
      <dd>
        <Choices
          lists={relations.filter(([own]) => own === label).map(([, list]) => list)}
          separator={label.endsWith('one of') ? ' or ' : undefined}
        />
      </dd>
    </Fragment>
  ));
}
