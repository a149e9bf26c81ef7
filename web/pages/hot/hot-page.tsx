import { Segmented } from 'antd';
import { Link } from 'react-router';
import type { RequestQuery } from '../../../server/app/api-types.ts';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { useTopics } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useBuildLink, useEnumParam, useFilters } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, QueryPanel } from '../../components/layout.tsx';
import { PostItem } from '../../components/posts/post-list.tsx';
import { TopicTag } from '../../components/stance.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';
import './hot.css';

type Props = { query: RequestQuery<'GET /api/hot/posts'> };

function HotPosts({ query }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const topics = useTopics();
  return (
    <QueryPanel
      title={messages.posts}
      description={messages.postsHint}
      actions={
        <ExportButton path={buildRequestPath('GET /api/hot/posts/export', { query })} hasPosts />
      }
      query={useApi('GET /api/hot/posts', { query })}
      empty={<EmptyState title={messages.noPosts} hint={messages.changeFilters} />}
    >
      {(posts) => (
        <>
          {!posts[0]?.engagement && <p className="muted">{messages.noCounts}</p>}
          <ol className="posts">
            {posts.map((post) => (
              <PostItem
                key={post.id}
                post={post}
                actions={
                  <>
                    {!query.topic && topics.find(({ id }) => id === post.topicId)?.name}
                    {post.alsoIn.map(({ topicId, stance }) => (
                      <TopicTag key={topicId} topicId={topicId} tag={stance} />
                    ))}
                    <strong>{messages.engagement(format.number(post.engagement))}</strong>
                  </>
                }
              />
            ))}
          </ol>
        </>
      )}
    </QueryPanel>
  );
}

function HotAuthors({ query }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const { limit, ...filters } = query;
  return (
    <QueryPanel
      title={messages.authors}
      description={messages.authorsHint}
      actions={<ExportButton path={buildRequestPath('GET /api/hot/authors/export', { query })} />}
      query={useApi('GET /api/hot/authors', { query })}
      empty={<EmptyState title={messages.noAuthors} hint={messages.changeFilters} />}
    >
      {(authors) => (
        <ol className="posts">
          {authors.map(({ author, authorName, posts, engagement, topics }) => (
            <li key={author} className="post" data-testid="hot-author">
              <div className="heading">
                <Link to={buildLink('/author', { author })}>{authorName ?? author}</Link>
                <span className="row post-meta muted small">
                  <span>{messages.postCount(format.number(posts))}</span>
                  <strong>{messages.engagement(format.number(engagement))}</strong>
                </span>
              </div>
              <div className="row">
                {topics.map(({ topicId, tag }) => (
                  <Link
                    key={topicId}
                    to={buildLink('/posts', { ...filters, topic: topicId, author })}
                  >
                    <TopicTag topicId={query.topic ? undefined : topicId} tag={tag} />
                  </Link>
                ))}
              </div>
            </li>
          ))}
        </ol>
      )}
    </QueryPanel>
  );
}

const FIELDS = ['anyTopic', 'dates', 'collected', 'stance', 'sources', 'text', 'reposts'] as const;

export default function HotPage() {
  const messages = useMessages();
  const top = useEnumParam('top', messages.tops, '20');
  const query = { ...useFilters(FIELDS), limit: Number(top.value) };
  return (
    <>
      <PageHeader
        title={messages.title}
        description={<Freshness allTopics={!query.topic} />}
        actions={<Segmented {...top} aria-label={messages.top} />}
      />
      <FilterBar fields={FIELDS} />
      <div className="hot">
        <HotPosts query={query} />
        <HotAuthors query={query} />
      </div>
    </>
  );
}
