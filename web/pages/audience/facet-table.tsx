import { STANCE_COLORS, STANCES, type Stance } from '../../../common/stances.ts';
import type { Facet, Share } from '../../../server/analytics/audience/schema.ts';
import { useFormatter } from '../../components/formatter.ts';
import { StanceDot } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';

export type FacetView = 'ofSide' | 'stance';

function ShareCell({ value, side }: { value?: Share | null; side: Stance }) {
  const format = useFormatter();
  if (!value) return <td className="muted">–</td>;
  return (
    <td>
      <b>{format.percent(value.share)}</b>{' '}
      <span className="muted small">{format.range(value.low, value.high)}</span>
      <div className="facet-bar">
        <i style={{ width: `${100 * value.share}%`, background: STANCE_COLORS[side] }} />
      </div>
    </td>
  );
}

/** One row per group and one column per stance. */
export function FacetTable({ facet, view }: { facet: Facet; view: FacetView }) {
  const messages = useMessages();
  const format = useFormatter();
  const renderAuthorCount = (authors: number | null) =>
    authors !== null && (
      <div className="muted small">{messages.authors(format.number(authors))}</div>
    );
  const isEstimate = facet.groups.some(({ authors }) => authors === null);
  return (
    <table className="metrics-table facet" data-testid={`facet-${facet.name}`}>
      <thead>
        <tr>
          <th scope="col">
            <b>{messages.facets[facet.name]}</b>{' '}
            {isEstimate && <span className="tag">{messages.estimate}</span>}
          </th>
          {STANCES.map((side) => (
            <th key={side} scope="col">
              <StanceDot stance={side} /> {messages.stances[side]}
              {view === 'ofSide' && renderAuthorCount(facet.sides[side])}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {facet.groups.map((group) => (
          <tr key={group.name}>
            <th scope="row">
              {Object.hasOwn(messages.groups, group.name)
                ? messages.groups[group.name]
                : group.name}
              {view === 'stance' && renderAuthorCount(group.authors)}
            </th>
            {STANCES.map((side) => (
              <ShareCell key={side} value={group[view]?.[side]} side={side} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
