import { Link } from 'react-router';
import { STANCES, type Stance } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { useFormatter } from '../formatter.ts';
import { StanceDot } from '../stance.tsx';
import { useAnalysisMessages } from './messages.ts';
import './analysis.css';

type Change = NonNullable<ResponseBody<'GET /api/topics/:id/change'>>;

/** Formats a difference of shares as signed percentage points. */
export const formatShareChange = (change: number): string =>
  `${change < -0.0005 ? '−' : '+'}${Math.abs(100 * change).toFixed(1)}`;

/** A change whose interval includes 0 is grey and has no arrow. */
function ShareChange({ shift, stance }: { shift: NonNullable<Change['shift']>; stance: Stance }) {
  const messages = useAnalysisMessages();
  const [by, low, high] = [shift.by[stance], shift.low[stance], shift.high[stance]];
  const range = messages.interval(`${formatShareChange(low)} … ${formatShareChange(high)}`);
  return low > 0 || high < 0 ? (
    <strong className="small" title={range}>
      {by > 0 ? '▲' : '▼'} {messages.points(formatShareChange(by))}
    </strong>
  ) : (
    <span className="muted small" title={`${range}, ${messages.notSignificant}`}>
      ≈ {messages.points(formatShareChange(by))}
    </span>
  );
}

interface Props {
  aggregate: Change['now'];
  shift: Change['shift'];
  buildPostsLink(stance: Stance): string;
}

/** The three shares, each with its interval and its change from `shift`. */
export function ShareSummary({ aggregate: { shares, interval }, shift, buildPostsLink }: Props) {
  const messages = useAnalysisMessages();
  const format = useFormatter();
  if (!shares || !interval) return <p className="muted">{messages.noPosts}</p>;
  return (
    <div className="share-summary">
      {STANCES.map((stance) => {
        const share = format.percent(shares[stance], 1);
        const range = [interval.low, interval.high].map((end) => format.percent(end[stance], 1));
        return (
          <div key={stance} className="share-cell">
            <span className="small">
              <StanceDot stance={stance} /> {messages.stances[stance]}
            </span>
            <Link
              className="share-value"
              to={buildPostsLink(stance)}
              aria-label={`${messages.stances[stance]} ${share}`}
            >
              {share}
            </Link>
            <span className="muted small" title={messages.interval(range.join('–'))}>
              {range.join('–')}
            </span>
            {shift && <ShareChange shift={shift} stance={stance} />}
          </div>
        );
      })}
    </div>
  );
}

export function ShareSummaryNote() {
  const messages = useAnalysisMessages();
  return (
    <p className="muted small">
      {messages.legend} {messages.unchecked}
    </p>
  );
}

/** `share` is the fraction of posts that were stored after the review sample was drawn. */
export function UnsampledNote({ share = 0 }: { share?: number }) {
  const messages = useAnalysisMessages();
  const format = useFormatter();
  return share >= 0.05 && <>{messages.unsampled(format.percent(share))} </>;
}
