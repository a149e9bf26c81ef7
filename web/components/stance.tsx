import type { ReactNode } from 'react';
import {
  type PerStance,
  STANCE_COLORS,
  STANCES,
  type Stance,
  sumStanceCounts,
} from '../../common/stances.ts';
import { useTopics } from './context.ts';
import { useFormatter } from './formatter.ts';
import { useCommonMessages } from './messages.ts';

export function StanceDot({ stance }: { stance: Stance }) {
  return <span className="dot" style={{ background: STANCE_COLORS[stance] }} />;
}

/** `children`, such as a share, follow the stance's name. */
export function StanceTag({ stance, children }: { stance: Stance; children?: ReactNode }) {
  const messages = useCommonMessages();
  return (
    <span className="tag" data-stance={stance} style={{ background: `${STANCE_COLORS[stance]}24` }}>
      <StanceDot stance={stance} />
      {messages.stances[stance]}
      {children !== undefined && <span>{children}</span>}
    </span>
  );
}

/** A stacked bar of shares or counts. `labels` adds the percentages beneath it. */
export function ShareBar({ shares, labels }: { shares: PerStance | null; labels?: boolean }) {
  const messages = useCommonMessages();
  const format = useFormatter();
  const sum = shares ? sumStanceCounts(shares) : 0;
  if (!shares || !sum) return <div className="share-bar" />;
  const formatShare = (stance: Stance) =>
    `${messages.stances[stance]} ${format.percent(shares[stance] / sum)}`;
  const summary = STANCES.map(formatShare).join(', ');
  return (
    <div role="img" aria-label={summary} title={summary}>
      <div className="share-bar">
        {STANCES.filter((stance) => shares[stance] > 0).map((stance) => (
          <span
            key={stance}
            style={{ flex: shares[stance] / sum, background: STANCE_COLORS[stance] }}
          />
        ))}
      </div>
      {labels && (
        <div className="row share-labels small">
          {STANCES.map((stance) => (
            <span key={stance}>
              <StanceDot stance={stance} /> {formatShare(stance)}
            </span>
          ))}
        </div>
      )}
    </div>
  );
}

/** A stance tag, followed by the name of the topic `topicId`. */
export function TopicTag({ topicId, tag }: { topicId?: number; tag: Stance | 'mixed' | null }) {
  const messages = useCommonMessages();
  const name = useTopics().find(({ id }) => id === topicId)?.name;
  const suffix = name && `· ${name}`;
  if (tag && tag !== 'mixed') return <StanceTag stance={tag}>{suffix}</StanceTag>;
  return (
    <span className="tag">
      {tag ? messages.mixed : messages.unscored} {suffix}
    </span>
  );
}
