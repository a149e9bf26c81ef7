import type { ResponseBody } from '../../server/app/api-types.ts';
import { useApi } from './api.ts';
import { useFormatter } from './formatter.ts';
import { defineMessages } from './messages.ts';

type Progress = ResponseBody<'GET /api/scoring'>['topics'][number];

const useMessages = defineMessages({
  en: {
    progress: 'Scoring progress',
    pending: (pending: string, total: string) => `${pending} of ${total} posts wait to be scored`,
    estimate: (rate: string, remaining: string) => `${rate} a second, about ${remaining} left`,
    rescoring: (count: string) => `Posts left to rescore: ${count}`,
  },
  zh: {
    progress: '评分进度',
    pending: (pending, total) => `共 ${total} 条帖子，${pending} 条等待评分`,
    estimate: (rate, remaining) => `每秒 ${rate} 条，约需 ${remaining}`,
    rescoring: (count) => `${count} 条帖子等待重新评分`,
  },
});

export const countTopicPosts = ({ pending, scored, empty, unreadable, failed }: Progress): number =>
  pending + scored + empty + unreadable + failed;

export const countBacklog = ({ pending, rescoring }: Progress): number => pending + rescoring;

/** Polled, because workers connect and disconnect without changing the data version. */
export const useScoring = () => useApi('GET /api/scoring', {}, { pollIntervalMs: 5000 });

export function ScoringProgress({ progress }: { progress: Progress }) {
  const messages = useMessages();
  const format = useFormatter();
  const { pending, rescoring, rate, secondsLeft } = progress;
  const total = countTopicPosts(progress);
  return (
    <div className="row scoring small" data-testid="scoring">
      {pending > 0 && <span>{messages.pending(format.number(pending), format.number(total))}</span>}
      {rescoring > 0 && <span>{messages.rescoring(format.number(rescoring))}</span>}
      <progress aria-label={messages.progress} max={total} value={total - countBacklog(progress)} />
      {secondsLeft !== null && (
        <span className="muted">
          {messages.estimate(format.number(rate, rate < 10 ? 1 : 0), format.duration(secondsLeft))}
        </span>
      )}
    </div>
  );
}
