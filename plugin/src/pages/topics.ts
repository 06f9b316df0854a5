import {summaryOf} from '../model/doc.js';
import type {RefTopic} from '../model/reference.js';
import type {PageContext} from './context.js';
import {labelOf} from './entries.js';
import type {SidebarItem, TopicPage} from './props.js';

function toSubtopics(topics: RefTopic[], context: PageContext): TopicPage['subtopics'] {
  return topics.map(({title, url, body}) => ({text: title, href: context.href(url), summary: summaryOf(body)}));
}

function childrenOf({subtopics}: RefTopic, {index}: PageContext): RefTopic[] {
  return subtopics.map((i) => index.reference.topics[i]!);
}

export function toTopicPage(topic: RefTopic, context: PageContext): TopicPage {
  const {title, body, members} = topic;
  return {
    title,
    description: summaryOf(body) || title,
    crumbs: context.crumbsTo(''),
    body: context.prose(body) ?? [],
    subtopics: toSubtopics(childrenOf(topic, context), context),
    members: context.index
      .symbolsAt(members)
      .map((symbol) => ({...context.linkTo(symbol), label: labelOf(symbol), summary: summaryOf(symbol.doc?.body)})),
  };
}

/** The tree of topics, the main page first. Each stands once, and those that only contain each other come last. */
export function toTopicTree(context: PageContext): {page: TopicPage; items: SidebarItem[]} {
  const {topics} = context.index.reference;
  const nested = new Set(topics.flatMap((topic) => childrenOf(topic, context)));
  const placed = new Set<RefTopic>();
  const toItems = (topic: RefTopic): SidebarItem[] => {
    if (placed.has(topic)) return [];
    placed.add(topic);
    const link = {label: topic.title, href: context.href(topic.url)};
    const items = childrenOf(topic, context).flatMap(toItems);
    return [
      items.length > 0
        ? {type: 'category', ...link, items, collapsible: true, collapsed: true}
        : {type: 'link', ...link},
    ];
  };
  const rankOf = (topic: RefTopic): number => (topic.isMain ? 0 : nested.has(topic) ? 2 : 1);
  const roots = topics
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .flatMap((topic) => toItems(topic).map((item) => ({topic, item})));
  const subtopics = toSubtopics(
    roots.map(({topic}) => topic),
    context,
  );
  return {
    page: {
      title: 'Topics',
      description: 'The pages and groups that the authors wrote.',
      crumbs: context.crumbsTo(''),
      body: [],
      subtopics,
      members: [],
    },
    items: roots.map(({item}) => item),
  };
}
