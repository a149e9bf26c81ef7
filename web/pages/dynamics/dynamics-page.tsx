import { useSearchParams } from 'react-router';
import { useApi } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { FilterBar } from '../../components/filter-bar/filter-bar.tsx';
import { useFilters, useUpdateSearchParams } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { StanceTag } from '../../components/stance.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { EpsilonPanel } from './epsilon-panel.tsx';
import { useMessages } from './messages.ts';
import { classifyOpinion, formatOpinion, type Simulation } from './opinion.ts';
import { RoundsPanel } from './rounds-panel.tsx';
import './dynamics.css';

const MAX_LISTED_CLUSTERS = 6;
const MIN_CONFIDENCE = 0.8;

interface Props {
  simulation: Simulation;
  authors: number;
  pending: number;
}

function OutcomePanel({ simulation, authors, pending }: Props) {
  const messages = useMessages();
  const format = useFormatter();
  const { outcome, confidence, clusters, steps } = simulation;
  const listedClusters = clusters
    .filter(({ size }) => size >= authors / 100)
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_LISTED_CLUSTERS);
  const unlistedAuthorCount = listedClusters.reduce((rest, { size }) => rest - size, authors);
  return (
    <Panel
      className="stack"
      title={messages.result}
      description={messages.convergence(format.number(authors), format.number(steps))}
    >
      <div role="status">
        <strong className="outcome-name">
          <span className="dot" data-outcome={outcome} /> {messages.outcome[outcome]}
        </strong>
        <p>
          {messages.meaning[outcome]} {confidence < MIN_CONFIDENCE && messages.borderline}
        </p>
      </div>
      <div className="row">
        {listedClusters.map(({ position, size }) => (
          <StanceTag key={position} stance={classifyOpinion(position)}>
            {messages.share(format.percent(size / authors), formatOpinion(position))}
          </StanceTag>
        ))}
        {unlistedAuthorCount > 0 && (
          <span className="muted small">
            {messages.others(format.percent(unlistedAuthorCount / authors, 1))}
          </span>
        )}
      </div>
      {pending > 0 && <p className="muted small">{messages.pending(format.number(pending))}</p>}
    </Panel>
  );
}

const FIELDS = ['topic', 'dates', 'sources', 'reposts'] as const;

export default function DynamicsPage() {
  const messages = useMessages();
  const params = { id: useTopic().id };
  const filters = useFilters(FIELDS);
  const updateSearchParams = useUpdateSearchParams();
  const requestedEpsilon = Number(useSearchParams()[0].get('epsilon')) || undefined;
  const query = { ...filters, epsilon: requestedEpsilon };
  const dynamics = useApi('GET /api/topics/:id/dynamics', { params, query });
  const epsilonSweep = useApi('GET /api/topics/:id/dynamics/strip', { params, query: filters });
  return (
    <>
      <PageHeader
        description={
          <>
            <p>{messages.description}</p>
            <Freshness />
          </>
        }
      />
      <FilterBar fields={FIELDS} />
      <QueryBoundary query={dynamics}>
        {({ simulation, epsilon, authors, pending }) =>
          simulation ? (
            <>
              <div className="columns">
                <OutcomePanel simulation={simulation} authors={authors} pending={pending} />
                <EpsilonPanel
                  epsilon={requestedEpsilon ?? epsilon}
                  epsilonSweep={epsilonSweep}
                  onChange={(next) => updateSearchParams({ epsilon: next }, { replace: true })}
                />
              </div>
              <RoundsPanel key={`${params.id} ${epsilon}`} simulation={simulation} />
            </>
          ) : (
            <Panel>
              <EmptyState
                title={messages.tooFewAuthors}
                hint={messages.tooFewAuthorsHint(authors)}
              />
            </Panel>
          )
        }
      </QueryBoundary>
    </>
  );
}
