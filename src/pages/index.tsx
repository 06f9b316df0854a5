import type {ReactNode} from 'react';
import Link from '@docusaurus/Link';
import useBaseUrl from '@docusaurus/useBaseUrl';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import Layout from '@theme/Layout';

const POINTS = [
  [
    'It leads from Python to the registers',
    'Follow a call through its binding to the kernel that runs, and see its variants, launches and occupancy, with or without a comment.',
  ],
  [
    'Its links are right',
    'Calls and launches resolve by scope and includes, through macros and wrappers. What cannot be decided is shown as a choice.',
  ],
  [
    'It needs no set-up',
    'No compiler, GPU, Python or configuration. It runs nothing that it reads, and the site it writes is static.',
  ],
];

export default function Home(): ReactNode {
  const {tagline} = useDocusaurusContext().siteConfig;
  return (
    <Layout description={tagline}>
      <main className="home">
        <header>
          <h1>Documentation for GPU kernels</h1>
          <p>{tagline}</p>
          <Link className="button button--primary button--lg" to="/docs/getting-started">
            Get started
          </Link>
          <Link className="button button--secondary button--lg" to="/kernels">
            Browse a sample
          </Link>
        </header>
        <img
          src={useBaseUrl('/img/screenshot.png')}
          width={1280}
          height={985}
          alt="A kernel template's entry, with its variants, their registers and occupancy, and the Python call that leads to it"
        />
        <div className="home-points">
          {POINTS.map(([title, text]) => (
            <section key={title}>
              <h2>{title}</h2>
              <p>{text}</p>
            </section>
          ))}
        </div>
      </main>
    </Layout>
  );
}
