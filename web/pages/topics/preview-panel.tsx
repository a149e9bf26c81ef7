import { Alert } from 'antd';
import { useEffect, useState } from 'react';
import { ApiError } from '../../../common/api-client.ts';
import type { RequestBody } from '../../../server/app/api-types.ts';
import { useApi } from '../../components/api.ts';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, Panel, QueryPanel } from '../../components/layout.tsx';
import { PostText } from '../../components/posts/post-list.tsx';
import { StanceTag } from '../../components/stance.tsx';
import { useFormMessages } from './form-messages.ts';
import { buildRule, type TopicDraft } from './rule-fields.tsx';

const DEBOUNCE_MS = 400;

/** Fetches the posts that `draft` matches, debounced by `DEBOUNCE_MS`. */
export function usePreview(draft: TopicDraft) {
  const bodyJson = JSON.stringify({
    rule: buildRule(draft.rule),
    target: draft.target?.trim() || undefined,
  });
  const [debouncedJson, setDebouncedJson] = useState(bodyJson);
  useEffect(() => {
    const timer = setTimeout(setDebouncedJson, DEBOUNCE_MS, bodyJson);
    return () => clearTimeout(timer);
  }, [bodyJson]);

  const body: RequestBody<'POST /api/topics/preview'> = JSON.parse(debouncedJson);
  const previewQuery = useApi(
    'POST /api/topics/preview',
    { body },
    { enabled: 'rule' in body, live: false },
  );
  const { error } = previewQuery;
  const syntaxError =
    error instanceof ApiError && error.field === 'rule.query' ? error.message : undefined;
  return {
    previewQuery,
    syntaxError,
    hasRule: 'rule' in body && !syntaxError,
    hasTarget: 'target' in body,
  };
}

export function PreviewPanel({ previewQuery, hasRule, hasTarget }: ReturnType<typeof usePreview>) {
  const messages = useFormMessages();
  const format = useFormatter();
  if (!hasRule) {
    return (
      <Panel title={messages.preview}>
        <EmptyState title={messages.incomplete} hint={messages.incompleteHint} />
      </Panel>
    );
  }
  return (
    <QueryPanel title={messages.preview} data-testid="preview" query={previewQuery}>
      {({ matching, stored, samples }) => {
        const isScored = samples.some(({ stance }) => stance);
        const unscoredHint =
          hasTarget && !previewQuery.isPlaceholderData ? messages.unscored : messages.needsTarget;
        return (
          <>
            <p role="status">
              <b className="match-count">{format.number(matching)}</b>{' '}
              {messages.matching(format.number(stored))}
            </p>
            {matching === 0 && <Alert type="warning" showIcon title={messages.noMatch} />}
            {samples.length > 0 && (
              <p className="muted small">{isScored ? messages.previewHint : unscoredHint}</p>
            )}
            <ul className="posts">
              {[...new Map(samples.map((sample) => [sample.text, sample])).values()].map(
                ({ text, stance, probabilities }) => (
                  <li key={text} className="post">
                    <PostText text={text} />
                    {stance && (
                      <div>
                        <StanceTag stance={stance}>
                          {probabilities && format.percent(probabilities[stance])}
                        </StanceTag>
                      </div>
                    )}
                  </li>
                ),
              )}
            </ul>
          </>
        );
      }}
    </QueryPanel>
  );
}
