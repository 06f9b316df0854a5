import type {ReactNode} from 'react';
import type {IndexPage} from 'docusaurus-plugin-warpdoc/client';

export type Props = Pick<IndexPage, 'figures'>;

export default function Figures({figures}: Props): ReactNode {
  return (
    <ul className="wd-figures">
      {figures
        .filter(([count], i) => count > 0 || i === 0)
        .map(([count, label]) => (
          <li key={label}>
            <b>{count.toLocaleString('en-US')}</b> {label}
          </li>
        ))}
    </ul>
  );
}
