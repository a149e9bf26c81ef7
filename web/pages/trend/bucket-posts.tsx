import { CloseOutlined } from '@ant-design/icons';
import { Button, Select } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { toSelectOptions } from '../../components/controls.tsx';
import { useBuildLink } from '../../components/filters.ts';
import { EmptyState, Panel } from '../../components/layout.tsx';
import { PaginatedPostList } from '../../components/posts/post-list.tsx';
import { StanceTag } from '../../components/stance.tsx';
import type { BucketSelection } from './bucket-pie.tsx';
import { type Messages, useMessages } from './messages.ts';
import { buildBucketFilter, countBucketPosts, type TrendView } from './points.ts';

export function BucketPosts({
  point,
  stance,
  onSelectStance,
  view,
}: BucketSelection & { view: TrendView }) {
  const messages = useMessages();
  const buildLink = useBuildLink();
  const [order, setOrder] = useState<keyof Messages['orders']>('engagement');
  if (!point.bucket || !countBucketPosts(point.bucket)) {
    return (
      <Panel title={messages.bucketPosts}>
        {point.forecast ? (
          <EmptyState title={messages.forecastOnly} hint={messages.forecastOnlyHint} />
        ) : (
          <EmptyState title={messages.noPosts} />
        )}
      </Panel>
    );
  }
  const filter = { ...buildBucketFilter(point, view), stance };
  return (
    <Panel
      title={
        <span className="row">
          {messages.bucketPosts}
          {stance && <StanceTag stance={stance} />}
        </span>
      }
      actions={
        <>
          {stance && (
            <Button
              size="small"
              type="text"
              icon={<CloseOutlined aria-hidden />}
              onClick={() => onSelectStance()}
            >
              {messages.allStances}
            </Button>
          )}
          <Link to={buildLink('/posts', filter)}>{messages.openPosts}</Link>
          <Select
            size="small"
            aria-label={messages.order}
            popupMatchSelectWidth={false}
            options={toSelectOptions(messages.orders)}
            value={order}
            onChange={setOrder}
          />
        </>
      }
    >
      <PaginatedPostList topicId={view.topic.id} query={{ ...filter, order }} pageSize={8} />
    </Panel>
  );
}
