import type {ReactNode} from 'react';
import type {Entry, KernelFacts as Facts} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Launch from '@theme/Warpdoc/Symbol/Launch';
import Link from '@theme/Warpdoc/Link';
import Links from '@theme/Warpdoc/Text/Links';
import Paths from '@theme/Warpdoc/Symbol/Paths';
import Prose from '@theme/Warpdoc/Text/Prose';
import Resources from '@theme/Warpdoc/Symbol/Resources';
import Timings from '@theme/Warpdoc/Symbol/Timings';
import Variants from '@theme/Warpdoc/Symbol/Variants';

export interface Props {
  anchor: string;
  facts: Facts;
  paths?: Entry['paths'];
}

const OPEN_LAUNCHES = 2;

const bytes = (count: number): string => `${count.toLocaleString('en-US')} bytes`;

const OPEN_MACROS = 8;

function BuildMacros({names}: {names: string[]}): ReactNode {
  const list = <code>{names.join(', ')}</code>;
  return names.length <= OPEN_MACROS ? (
    <p>Its build may define {list}.</p>
  ) : (
    <details className="wd-fold">
      <summary>{`Its build may define ${names.length} macros`}</summary>
      {list}
    </details>
  );
}

const OPEN_MEMORY_ROWS = 5;

/** Variables of one type and size share a row. */
function MemoryRows({rows}: {rows: Facts['memory']}): ReactNode {
  const keyOf = ({space, type, bytes: size}: (typeof rows)[number]): string => `${space} ${type} ${size}`;
  return (
    <ul className="wd-plain">
      {Array.from(new Set(rows.map(keyOf)), (key) => {
        const same = rows.filter((row) => keyOf(row) === key);
        const {space, type, bytes: size, isStatic} = same[0]!;
        return (
          <li key={key}>
            <Badge kind="memory">{space}</Badge> <Links links={same} /> <code>{type}</code>
            {size ? ` ${bytes(size)}${same.length > 1 ? ' each' : ''}` : isStatic && <small> size not known</small>}
          </li>
        );
      })}
    </ul>
  );
}

/** How a kernel is launched, and the memory that it keeps. */
export default function KernelFacts({anchor, facts, paths}: Props): ReactNode {
  const {heading, note, launches, moreLaunches, launchBounds, launchGuide, tuning, memory, sharedBytes, memoryGuide} =
    facts;
  const openMemory = memory.length > OPEN_MEMORY_ROWS + 1 ? OPEN_MEMORY_ROWS : memory.length;
  const others =
    launches.length - OPEN_LAUNCHES + (moreLaunches ? moreLaunches.links.length + (moreLaunches.more ?? 0) : 0);
  return (
    <>
      {facts.timings && <Timings tables={facts.timings} />}
      <dt>
        <Link href={launchGuide}>{heading}</Link>
      </dt>
      <dd>
        <Prose nodes={note} />
        <p>
          {facts.through && (
            <>
              {launches.length > 0 && launches.every(({isUntraced}) => isUntraced) ? 'Handed to ' : 'Run by '}
              <code>{facts.through}</code>
              {'. '}
            </>
          )}
          {facts.indexing}
          {launchBounds && (
            <>
              {` ${facts.boundsLabel ?? 'Launch bounds'}: `}
              <code>{launchBounds}</code>.
            </>
          )}
          {launches.length === 0 &&
            (facts.isShader ? ' Where it is dispatched is not known.' : ' No launch of it was found.')}
        </p>
        {!!facts.buildMacros?.length && <BuildMacros names={facts.buildMacros} />}
        {launches.slice(0, OPEN_LAUNCHES).map((launch, i) => (
          <Launch key={i} launch={launch} />
        ))}
        {others > 0 && (
          <details className="wd-fold">
            <summary>{`${others} more ${others > 1 ? 'configurations' : 'configuration'}`}</summary>
            {launches.slice(OPEN_LAUNCHES).map((launch, i) => (
              <Launch key={i} launch={launch} />
            ))}
            {moreLaunches && <Links {...moreLaunches} />}
          </details>
        )}
      </dd>
      {paths && <Paths paths={paths} />}
      {facts.variants && <Variants anchor={anchor} variants={facts.variants} />}
      {facts.resources && <Resources resources={facts.resources} />}
      {tuning && (
        <>
          <dt>Autotuning</dt>
          <dd>
            {tuning.keys.length > 0 && (
              <p>
                Tuned again when one of these changes: <Links links={tuning.keys.map((text) => ({text}))} />
              </p>
            )}
            {tuning.rows.length === 0 ? (
              <p>Its configurations are computed when the module is loaded.</p>
            ) : (
              <table className="wd-table" tabIndex={0}>
                <thead>
                  <tr>
                    {tuning.columns.map((column) => (
                      <th key={column}>{column}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {tuning.rows.map((row, i) => (
                    <tr key={i}>
                      {row.map((cell, j) => (
                        <td key={j}>{cell}</td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            )}
          </dd>
        </>
      )}
      {memory.length > 0 && (
        <>
          <dt>
            <Link href={memoryGuide}>Memory</Link>
          </dt>
          <dd>
            <MemoryRows rows={memory.slice(0, openMemory)} />
            {memory.length > openMemory && (
              <details className="wd-fold">
                <summary>{`${memory.length - openMemory} more`}</summary>
                <MemoryRows rows={memory.slice(openMemory)} />
              </details>
            )}
            {sharedBytes && !memory.some((row) => row.isStatic && row.bytes === sharedBytes) && (
              <p>{`${bytes(sharedBytes)} of these are allocated statically.`}</p>
            )}
          </dd>
        </>
      )}
    </>
  );
}
