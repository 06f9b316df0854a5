import type {ReactNode} from 'react';
import type {IndexPage} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  files: IndexPage['skipped'];
}

/** The files that may hold kernels which a list or a figure lacks, by the reason. */
export default function Unread({files}: Props): ReactNode {
  if (files.length === 0) return null;
  const reasons = Array.from(new Set(files.map(({message}) => message)));
  return (
    <Admonition type="warning" title="Not everything could be read">
      <details>
        <summary>{`Kernels in ${files.length === 1 ? '1 file' : `${files.length} files`} may be missing here`}</summary>
        <ul>
          {reasons.map((reason) => (
            <li key={reason}>
              {reason}
              <ul>
                {files
                  .filter(({message}) => message === reason)
                  .map(({file, line}) => (
                    <li key={file} className="wd-links">
                      <Name>{line > 1 ? `${file}:${line}` : file}</Name>
                    </li>
                  ))}
              </ul>
            </li>
          ))}
        </ul>
      </details>
    </Admonition>
  );
}
