import type {ReactNode} from 'react';
import type {TopicPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import Prose from '@theme/Warpdoc/Text/Prose';
import Summaries from '@theme/Warpdoc/Overview/Summaries';

export interface Props {
  page: Page;
}

/** A Doxygen group or page. */
export default function TopicPage({page}: Props): ReactNode {
  return (
    <Frame {...page}>
      <Prose nodes={page.body} />
      <ul>
        {page.subtopics.map(({text, href}) => (
          <li key={href}>
            <Link href={href}>{text}</Link>
          </li>
        ))}
      </ul>
      <Summaries rows={page.members} />
    </Frame>
  );
}
