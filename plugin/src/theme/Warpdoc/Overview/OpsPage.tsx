import type {ReactNode} from 'react';
import type {OpsPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Frame from '@theme/Warpdoc/Frame';
import Links from '@theme/Warpdoc/Text/Links';

export interface Props {
  page: Page;
}

export default function OpsPage({page}: Props): ReactNode {
  return (
    <Frame {...page}>
      <p>{page.description}</p>
      <table className="wd-table wd-stacked wd-ops">
        <thead>
          <tr>
            <th>Op</th>
            <th>Kernels</th>
          </tr>
        </thead>
        <tbody>
          {page.rows.map(({text, href, note, summary, kernels}, i) => (
            <tr key={i}>
              <td>
                <Links links={[{text, href, note}]} />
                {summary && <p>{summary}</p>}
              </td>
              <td className="wd-summary">
                {kernels.links.length > 0 ? <Links {...kernels} /> : <small>None found</small>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Frame>
  );
}
