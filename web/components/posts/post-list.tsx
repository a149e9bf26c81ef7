import { LeftOutlined, RightOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { STANCES } from '../../../common/stances.ts';
import type { RequestQuery, ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../api.ts';
import { useTopics } from '../context.ts';
import { LinkButton } from '../controls.tsx';
import { useBuildLink } from '../filters.ts';
import { useFormatter } from '../formatter.ts';
import { EmptyState, QueryBoundary } from '../layout.tsx';
import { StanceDot, StanceTag } from '../stance.tsx';
import { usePostMessages } from './messages.ts';

type Post = ResponseBody<'GET /api/topics/:id/posts'>['posts'][number];

function CorrectionControl({ post }: { post: Post }) {
  const messages = usePostMessages();
  const [isOpen, setOpen] = useState(false);
  const toggleRef = useRef<HTMLButtonElement>(null);
  const correct = useAction('PUT /api/topics/:id/labels/:postId');
  const undo = useAction('DELETE /api/topics/:id/labels/:postId');
  const params = { id: post.topicId, postId: post.id };

  function closeOptions() {
    setOpen(false);
    toggleRef.current?.focus();
  }

  return (
    <span className="row correct-post">
      <LinkButton ref={toggleRef} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {messages.correct}
      </LinkButton>
      {isOpen &&
        STANCES.filter((stance) => stance !== post.stance).map((stance) => (
          <button
            key={stance}
            type="button"
            className="tag"
            aria-label={`${messages.correctTo} ${messages.stances[stance]}`}
            onClick={() => {
              correct.mutate({ params, body: { stance } });
              closeOptions();
            }}
          >
            <StanceDot stance={stance} />
            {messages.stances[stance]}
          </button>
        ))}
      {post.decidedBy === 'analyst' && (
        <LinkButton
          disabled={undo.isPending}
          onClick={() => {
            undo.mutate({ params });
            closeOptions();
          }}
        >
          {messages.undo}
        </LinkButton>
      )}
    </span>
  );
}

const MAX_COLLAPSED_LENGTH = 320;

export function PostText({ text }: { text: string }) {
  const messages = usePostMessages();
  const [isExpanded, setExpanded] = useState(false);
  const characters = [...text];
  const isLong = characters.length > MAX_COLLAPSED_LENGTH;
  return (
    <p className="post-text" dir="auto">
      {isLong && !isExpanded ? `${characters.slice(0, MAX_COLLAPSED_LENGTH - 40).join('')}…` : text}{' '}
      {isLong && (
        <LinkButton onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? messages.less : messages.more}
        </LinkButton>
      )}
    </p>
  );
}

function PostStance({ post: { stance, status, decidedBy, probabilities } }: { post: Post }) {
  const messages = usePostMessages();
  const format = useFormatter();
  if (!stance) return <span className="tag">{messages.statuses[status]}</span>;
  const confidence =
    decidedBy === 'model' && probabilities && format.percent(probabilities[stance]);
  return (
    <>
      <StanceTag stance={stance} />
      <span>
        {decidedBy && messages.decidedBy[decidedBy]} {confidence}
      </span>
    </>
  );
}

/** Must be a child of a list with the class `posts`. */
export function PostItem({ post, actions }: { post: Post; actions?: ReactNode }) {
  const messages = usePostMessages();
  const format = useFormatter(useTopics().find(({ id }) => id === post.topicId)?.timeZone);
  const buildLink = useBuildLink();
  const counts = (['likes', 'reposts', 'comments'] as const).filter((name) => post[name]);
  return (
    <li className="post" data-testid="post">
      <PostText text={post.text} />
      <div className="row post-meta muted small">
        <PostStance post={post} />
        {post.author ? (
          <Link to={buildLink('/author', { author: post.author })}>
            {post.authorName ?? post.author}
          </Link>
        ) : (
          <span>{messages.unknownAuthor}</span>
        )}
        <time dateTime={post.postedAt}>{format.postedAt(post)}</time>
        {post.isRepost && <span className="tag">{messages.repost}</span>}
        {counts.map((name) => (
          <span key={name}>
            {messages[name]} {format.compact(post[name] ?? 0)}
          </span>
        ))}
        {post.url && /^https?:\/\//i.test(post.url) && (
          <a href={post.url} target="_blank" rel="noreferrer">
            {messages.original}
          </a>
        )}
        <span className="row post-actions">
          {actions}
          <CorrectionControl post={post} />
        </span>
      </div>
    </li>
  );
}

export function PostList({ posts }: { posts: Post[] }) {
  return (
    <ul className="posts">
      {posts.map((post) => (
        <PostItem key={`${post.topicId} ${post.id}`} post={post} />
      ))}
    </ul>
  );
}

interface Props {
  topicId: number;
  query: RequestQuery<'GET /api/topics/:id/posts'>;
  pageSize?: number;
}

export function PaginatedPostList({ topicId, query, pageSize = 20 }: Props) {
  const messages = usePostMessages();
  const format = useFormatter();
  const queryKey = JSON.stringify([topicId, query]);
  const [pagination, setPagination] = useState({ queryKey, page: 0 });
  const page = pagination.queryKey === queryKey ? pagination.page : 0;
  const postsQuery = useApi('GET /api/topics/:id/posts', {
    params: { id: topicId },
    query: { ...query, limit: pageSize, offset: page * pageSize },
  });
  return (
    <QueryBoundary
      query={postsQuery}
      isEmpty={({ total }) => total === 0}
      empty={<EmptyState title={messages.none} hint={messages.noneHint} />}
    >
      {({ posts, total }) => (
        <div data-testid="post-list" data-total={total}>
          <PostList posts={posts} />
          <div className="row pager small">
            <span className="muted">{messages.total(format.number(total))}</span>
            <Button
              size="small"
              icon={<LeftOutlined />}
              aria-label={messages.previous}
              disabled={page === 0}
              onClick={() => setPagination({ queryKey, page: page - 1 })}
            />
            {page + 1} / {format.number(Math.ceil(total / pageSize))}
            <Button
              size="small"
              icon={<RightOutlined />}
              aria-label={messages.next}
              disabled={(page + 1) * pageSize >= total}
              onClick={() => setPagination({ queryKey, page: page + 1 })}
            />
          </div>
        </div>
      )}
    </QueryBoundary>
  );
}
