import type {ReactNode} from 'react';
import type {ScopePage as Page} from 'docusaurus-plugin-warpdoc/client';
import Frame from '@theme/Warpdoc/Frame';
import Links from '@theme/Warpdoc/Text/Links';
import Prose from '@theme/Warpdoc/Text/Prose';

export interface Props {
  page: Page;
}

const MOST_WITHOUT_CLASSES = 8;

function Namespaces({rows}: {rows: Page['namespaces']}): ReactNode {
  return (
    <table className="wd-table wd-stacked">
      <thead>
        <tr>
          <th>Namespace</th>
          <th className="wd-count">Classes</th>
          <th className="wd-count">Functions</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.text}>
            <td>
              <Links links={[row]} />
            </td>
            <td className="wd-count" data-unit={row.classes === 1 ? 'class' : 'classes'}>
              {row.classes || null}
            </td>
            <td className="wd-count" data-unit={row.functions === 1 ? 'function' : 'functions'}>
              {row.functions || null}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A namespace, or the index of them all. */
export default function ScopePage({page}: Props): ReactNode {
  const {namespaces, classes, functions} = page;
  const isIndex = page.crumbs.length === 1;
  const plain = namespaces.filter((row) => row.classes === 0);
  const folded = isIndex && plain.length > MOST_WITHOUT_CLASSES ? plain : [];
  const shown = namespaces.filter((row) => !folded.includes(row));
  const inner = namespaces.length > 0 && (
    <>
      {shown.length > 0 && <Namespaces rows={shown} />}
      {folded.length > 0 && (
        <details className="wd-fold">
          <summary>{`${folded.length} namespaces that have only functions`}</summary>
          <Namespaces rows={folded} />
        </details>
      )}
    </>
  );
  const hasSummaries = classes.some(({summary, specializations}) => summary || specializations);
  return (
    <Frame {...page}>
      {page.doc ? <Prose nodes={page.doc} /> : <p className="wd-path">{page.description}</p>}
      {isIndex && inner}
      {classes.length > 0 && (
        <table className="wd-table wd-stacked">
          <thead>
            <tr>
              <th>
                {isIndex && inner && !classes.some(({text}) => text.includes('::')) ? 'Class in no namespace' : 'Class'}
              </th>
              {hasSummaries && <th>Summary</th>}
            </tr>
          </thead>
          <tbody>
            {classes.map((row, i) => (
              <tr key={i}>
                <td>
                  <Links links={[row]} />
                </td>
                {hasSummaries && (
                  <td className="wd-summary">
                    {row.summary}
                    {row.specializations && (
                      <p>
                        {'Specialized for '}
                        <Links {...row.specializations} />
                      </p>
                    )}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {!isIndex && inner}
      {functions.links.length > 0 && (
        <>
          <h2>Functions</h2>
          <Links {...functions} />
        </>
      )}
    </Frame>
  );
}
