import type {ReactNode} from 'react';
import type {Example} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Links from '@theme/Warpdoc/Text/Links';
import Listing from '@theme/Warpdoc/Text/Listing';
import Prose from '@theme/Warpdoc/Text/Prose';

export interface Props {
  examples: Example[];
}

export default function Examples({examples}: Props): ReactNode {
  return examples.map(({kind, subject, site, prose, code, language, firstLine}, i) => (
    <figure key={i} className="wd-example">
      <figcaption>
        <Links links={[subject]} />
        {site && (
          <>
            {' launched at '}
            <Links links={[site]} />
          </>
        )}
        {kind === 'generated' && (
          <>
            {' '}
            <Badge kind="generated" /> from its signature, since no launch or example of it was found
          </>
        )}
      </figcaption>
      <Prose nodes={prose} />
      {code && (
        <Listing text={code} language={language} firstLine={firstLine} viewHref={site?.href?.replace(/#.*/, '')} />
      )}
    </figure>
  ));
}
