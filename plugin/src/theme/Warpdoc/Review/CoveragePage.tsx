import type {ReactNode} from 'react';
import type {CoveragePage as Page} from 'docusaurus-plugin-warpdoc/client';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';
import Unread from '@theme/Warpdoc/Overview/Unread';

export interface Props {
  page: Page;
}

export default function CoveragePage({page}: Props): ReactNode {
  return (
    <Frame {...page}>
      <p>{page.description}</p>
      <Unread files={page.skipped} />
      <div className="wd-scroll" tabIndex={0}>
        <table className="wd-table wd-stacked wd-coverage">
          <thead>
            <tr>
              <th>Folder</th>
              {page.columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
              <th>No description</th>
            </tr>
          </thead>
          <tbody>
            {page.rows.map(({text, href, depth, cells, undocumented}) => (
              <tr key={href}>
                <td style={{paddingLeft: `${depth * 0.75}rem`}}>
                  <Link href={href} className="wd-name">
                    <Name>{text}</Name>
                  </Link>
                </td>
                {cells.map(({documented, total}, i) => (
                  <td key={i} data-label={page.columns[i]}>
                    {total > 0 && (
                      <>
                        <span className="wd-meter">
                          <span style={{width: `${(100 * documented) / total}%`}} />
                        </span>
                        {`${Math.floor((100 * documented) / total)}% `}
                        <small>{`${documented} of ${total}`}</small>
                      </>
                    )}
                  </td>
                ))}
                <td data-label="No description">
                  {undocumented && <Link href={undocumented.href}>{undocumented.text}</Link>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Frame>
  );
}
