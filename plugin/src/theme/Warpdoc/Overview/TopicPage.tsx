import type {ReactNode} from 'react';
import type {TopicPage as Page} from 'docusaurus-plugin-warpdoc/client';
import Frame from '@theme/Warpdoc/Frame';
import Prose from '@theme/Warpdoc/Text/Prose';
import Summaries from '@theme/Warpdoc/Overview/Summaries';
import Ways from '@theme/Warpdoc/Overview/Ways';

export interface Props {
  page: Page;
}

/** A Doxygen group or page. */
export default function TopicPage({page}: Props): ReactNode {
  return (
    <Frame {...page}>
      <div className="wd-article">
        <Prose nodes={page.body} />
      </div>
      <Ways ways={page.subtopics} />
      <Summaries rows={page.members} />
    </Frame>
  );
}
