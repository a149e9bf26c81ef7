import type { CSSProperties, ReactNode } from 'react';
import { Link } from 'react-router';
import type { Phrase } from '../../../server/analytics/phrases/distinctive-phrases.ts';
import { useApi } from '../api.ts';
import { useTopic } from '../context.ts';
import { type Filters, useBuildLink } from '../filters.ts';
import { useFormatter } from '../formatter.ts';
import { QueryPanel } from '../layout.tsx';
import { SERIES_COLORS } from '../palette.ts';
import { useAnalysisMessages } from './messages.ts';
import './analysis.css';

interface Props {
  phrases: Phrase[];
  color?: string;
  /** If true, `otherShare` is the share in the previous period, not among the other posts. */
  isChange?: boolean;
  buildPostsLink(phrase: string): string;
}

/** Each phrase links to its posts, over a bar that is proportional to its `strength`. */
export function PhraseList({ phrases, color = SERIES_COLORS[0], isChange, buildPostsLink }: Props) {
  const messages = useAnalysisMessages();
  const format = useFormatter();
  const maxStrength = Math.max(...phrases.map(({ strength }) => strength));
  if (!phrases.length)
    return <p className="muted">{isChange ? messages.noRising : messages.noPhrases}</p>;
  return (
    <ul className="phrases">
      {phrases.map(({ phrase, share, otherShare, strength }) => {
        const [own, other] = [format.percent(share, 1), format.percent(otherShare, 1)];
        const style = { '--bar': `${color}2e`, '--length': `${(100 * strength) / maxStrength}%` };
        return (
          <li key={phrase}>
            <Link className="phrase" to={buildPostsLink(phrase)} style={style as CSSProperties}>
              <span>{phrase}</span>
              <span className="small">
                {isChange ? `${other} → ${own}` : messages.versus(own, other)}
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

export function RisingPanel({ query, actions }: { query: Filters; actions: ReactNode }) {
  const messages = useAnalysisMessages();
  const format = useFormatter();
  const buildLink = useBuildLink();
  const { id } = useTopic();
  const risingQuery = useApi('GET /api/topics/:id/rising', { params: { id }, query });
  const buildPostsLink = (phrase: string) =>
    buildLink('/posts', { ...query, topic: id, text: `${query.text ?? ''} ${phrase}`.trim() });
  return (
    <QueryPanel
      title={messages.rising}
      description={messages.risingHint}
      actions={actions}
      query={risingQuery}
    >
      {(rising) =>
        rising?.before.total && rising.now.total ? (
          <>
            <PhraseList phrases={rising.phrases} buildPostsLink={buildPostsLink} isChange />
            <p className="muted small">
              {messages.sampled(
                format.number(rising.before.sampled + rising.now.sampled),
                format.number(rising.before.total + rising.now.total),
              )}
            </p>
          </>
        ) : (
          <p className="muted">{rising?.now.total ? messages.noBefore : messages.noPosts}</p>
        )
      }
    </QueryPanel>
  );
}
