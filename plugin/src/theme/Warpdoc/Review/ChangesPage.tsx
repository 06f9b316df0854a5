import {Fragment, type ReactNode} from 'react';
import type {ChangeRow, ChangesPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Frame from '@theme/Warpdoc/Frame';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  page: Page;
}

function Row({row: {label, what, details, affects, ...link}}: {row: ChangeRow}): ReactNode {
  return (
    <li>
      <Badge kind={label} /> <Links links={[link]} />
      {what.map((kind) => (
        <Badge key={kind} kind={kind === 'added' || kind === 'removed' ? kind : 'changed'}>
          {kind}
        </Badge>
      ))}
      {(details.length > 0 || affects) && (
        <dl className="wd-change">
          {details.map((detail) => (
            <Fragment key={detail.what}>
              <dt>{detail.what}</dt>
              <dd>
                {detail.before && <del>{detail.before}</del>} {detail.after && <ins>{detail.after}</ins>}
              </dd>
            </Fragment>
          ))}
          {affects && (
            <>
              <dt>affects</dt>
              <dd>
                <Links {...affects} />
              </dd>
            </>
          )}
        </dl>
      )}
    </li>
  );
}

export default function ChangesPage({page}: Props): ReactNode {
  return (
    <Frame {...page}>
      <p>{page.description}</p>
      {page.sections.map(({title, rows}) => (
        <section key={title}>
          <h2>{title}</h2>
          <ul className="wd-values">
            {rows.map((row, i) => (
              <Row key={i} row={row} />
            ))}
          </ul>
        </section>
      ))}
    </Frame>
  );
}
