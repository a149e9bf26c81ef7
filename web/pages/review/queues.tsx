import { CheckCircleOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useState } from 'react';
import { useAction, useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { EmptyState, LoadingState, QueryBoundary } from '../../components/layout.tsx';
import { LabelCard, useLabelling } from './label-card.tsx';
import { useMessages } from './messages.ts';

const SAMPLE_SIZES = [200, 100, 50];
const PAGE_SIZE = 200;

export function SampleQueue({ drawn }: { drawn: number }) {
  const messages = useMessages();
  const params = { id: useTopic().id };
  const sampleQuery = useApi('GET /api/topics/:id/sample', { params });
  const drawSample = useAction('POST /api/topics/:id/sample');
  const labelling = useLabelling('sample', sampleQuery.data ?? []);
  return (
    <QueryBoundary query={sampleQuery}>
      {({ length }) => (
        <LabelCard labelling={labelling}>
          {length ? (
            <LoadingState />
          ) : (
            <EmptyState
              icon={drawn ? <CheckCircleOutlined /> : undefined}
              title={drawn ? messages.sampleDone : messages.noSample}
              hint={drawn ? messages.sampleDoneHint : messages.noSampleHint}
            >
              {SAMPLE_SIZES.map((size, index) => (
                <Button
                  key={size}
                  type={index || drawn ? 'default' : 'primary'}
                  disabled={drawSample.isPending}
                  onClick={() => drawSample.mutate({ params, body: { size } })}
                >
                  {messages.draw(size)}
                </Button>
              ))}
            </EmptyState>
          )}
        </LabelCard>
      )}
    </QueryBoundary>
  );
}

export function CorrectionQueue() {
  const messages = useMessages();
  const [offset, setOffset] = useState(0);
  const query = { status: 'scored', order: 'unsure', limit: PAGE_SIZE, offset } as const;
  const params = { id: useTopic().id };
  const page = useApi('GET /api/topics/:id/posts', { params, query }, { live: false });
  const uncorrectedPosts = page.data?.posts.filter(({ decidedBy }) => decidedBy !== 'analyst');
  const labelling = useLabelling('correction', uncorrectedPosts ?? []);
  const hasMore = offset + PAGE_SIZE < (page.data?.total ?? 0);
  if (!labelling.post && hasMore && !page.isPlaceholderData) setOffset(offset + PAGE_SIZE);
  return (
    <QueryBoundary query={page}>
      {() => (
        <LabelCard labelling={labelling}>
          {page.isPlaceholderData ? <LoadingState /> : <EmptyState title={messages.noneLeft} />}
        </LabelCard>
      )}
    </QueryBoundary>
  );
}
