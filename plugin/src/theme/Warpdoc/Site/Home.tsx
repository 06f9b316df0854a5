import type {ReactNode} from 'react';
import Head from '@docusaurus/Head';
import {Redirect} from '@docusaurus/router';
import useIsBrowser from '@docusaurus/useIsBrowser';
import useReference from '@theme/Warpdoc/Site/useReference';

/** The root of a site that is just a reference. It leads to the kernel index, with or without JavaScript. */
export default function Home(): ReactNode {
  const {href, title} = useReference();
  return useIsBrowser() ? (
    <Redirect to={href} />
  ) : (
    <main>
      <Head>
        <title>{title}</title>
        <meta httpEquiv="refresh" content={`0; url=${href}`} />
      </Head>
      <a href={href}>{title}</a>
    </main>
  );
}
