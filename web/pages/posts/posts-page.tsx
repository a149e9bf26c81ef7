import { Select } from 'antd';
import { buildRequestPath } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useEnumParam, useFilters } from '../../components/filters.ts';
import { PageHeader, Panel } from '../../components/layout.tsx';
import { PaginatedPostList } from '../../components/posts/post-list.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';

const FIELDS = [
  'topic',
  'text',
  'stance',
  'dates',
  'sources',
  'confidence',
  'status',
  'author',
  'reposts',
] as const;

export default function PostsPage() {
  const messages = useMessages();
  const topic = useTopic();
  const order = useEnumParam('order', messages.orders, 'newest');
  const query = { ...useFilters(FIELDS), order: order.value };
  const exportPath = buildRequestPath('GET /api/topics/:id/posts/export', {
    params: { id: topic.id },
    query,
  });
  return (
    <>
      <PageHeader
        description={<Freshness />}
        actions={<ExportButton path={exportPath} hasPosts />}
      />
      <FilterBar fields={FIELDS} />
      <Panel
        title={topic.name}
        actions={<Select {...order} aria-label={messages.order} popupMatchSelectWidth={false} />}
      >
        <PaginatedPostList topicId={topic.id} query={query} />
      </Panel>
    </>
  );
}
