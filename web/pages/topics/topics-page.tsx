import { Button, type TableColumnsType } from 'antd';
import { Link, useNavigate } from 'react-router';
import { useAction, useApi } from '../../components/api.ts';
import type { Topic } from '../../components/context.ts';
import { DataTable } from '../../components/data-table.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, QueryPanel, StateTag } from '../../components/layout.tsx';
import {
  countBacklog,
  countTopicPosts,
  ScoringProgress,
  useScoring,
} from '../../components/scoring.tsx';
import { useMessages } from './messages.ts';
import './topics.css';

function TopicActions({ topic: { id, name, state, outdated } }: { topic: Topic }) {
  const messages = useMessages();
  const navigate = useNavigate();
  const update = useAction('PATCH /api/topics/:id');
  const scoringAction = useAction('POST /api/topics/:id/scoring');
  const remove = useAction('DELETE /api/topics/:id');
  const params = { id };
  const isBusy = update.isPending || scoringAction.isPending || remove.isPending;

  const renderButton = (label: string, onClick: () => void, danger = false) => (
    <Button type="link" size="small" danger={danger} disabled={isBusy} onClick={onClick}>
      {label}
    </Button>
  );
  const renderStateButton = (label: string, state: Topic['state']) =>
    renderButton(label, () => update.mutate({ params, body: { state } }));
  const confirmRescore = () =>
    scoringAction.confirm(
      {
        title: messages.confirmRescore(name),
        content: messages.rescoreHint,
        okText: messages.rescore,
      },
      { params, body: { action: 'rescore' } },
    );
  const confirmDelete = () =>
    remove.confirm(
      { title: messages.confirmDelete(name), content: messages.deleteHint },
      { params },
    );

  return (
    <>
      {outdated && state !== 'archived' && renderButton(messages.rescore, confirmRescore)}
      {renderButton(messages.edit, () => navigate(`/topics/${id}`))}
      {state === 'active' && renderStateButton(messages.pause, 'paused')}
      {state === 'paused' && renderStateButton(messages.resume, 'active')}
      {state === 'archived'
        ? renderStateButton(messages.restore, 'active')
        : renderStateButton(messages.archive, 'archived')}
      {renderButton(messages.delete, confirmDelete, true)}
    </>
  );
}

const TONES = { active: 'success', paused: 'warning', archived: 'muted' } as const;

function RuleSummary({ rule }: { rule: Topic['rule'] }) {
  const messages = useMessages();
  const sources = useApi('GET /api/sources').data;
  if (!sources) return null;
  const source = sources.find(({ id }) => id === rule.sourceId)?.name ?? messages.deletedSource;
  if (rule.kind === 'source') return messages.allOf(source);
  return (
    <div className="wrapping topic-cell">
      <code>{rule.kind === 'keywords' ? rule.query : `${rule.column} = ${rule.value}`}</code>{' '}
      {rule.sourceId && <span className="muted">{messages.within(source)}</span>}
    </div>
  );
}

export default function TopicsPage() {
  const messages = useMessages();
  const format = useFormatter();
  const navigate = useNavigate();
  const scoring = useScoring().data;

  const columns: TableColumnsType<Topic> = [
    {
      title: messages.name,
      render: (_, { id, name, target }) => (
        <div className="wrapping topic-cell">
          <Link to={`/trend?topic=${id}`}>{name}</Link>
          <div className="muted small">{target}</div>
        </div>
      ),
    },
    { title: messages.members, render: (_, { rule }) => <RuleSummary rule={rule} /> },
    {
      title: messages.posts,
      render(_, { id }) {
        const progress = scoring?.topics.find(({ topicId }) => topicId === id);
        if (!progress) return null;
        if (!countBacklog(progress)) return format.number(countTopicPosts(progress));
        return (
          <div className="wrapping topic-cell">
            <ScoringProgress progress={progress} />
          </div>
        );
      },
    },
    {
      title: messages.stateLabel,
      render: (_, { state, outdated, synthetic }) => (
        <div className="row">
          <StateTag tone={TONES[state]} text={messages.states[state]} />
          {outdated && <span className="tag">{messages.outdated}</span>}
          {synthetic && <span className="tag">{messages.synthetic}</span>}
        </div>
      ),
    },
  ];
  const renderActions = (topic: Topic) => <TopicActions topic={topic} />;

  return (
    <>
      <PageHeader
        description={messages.description}
        actions={
          <Button type="primary" onClick={() => navigate('/topics/new')}>
            {messages.create}
          </Button>
        }
      />
      <QueryPanel
        query={useApi('GET /api/topics')}
        empty={<EmptyState title={messages.none} hint={messages.noneHint} />}
      >
        {(topics) => <DataTable columns={columns} renderActions={renderActions} rows={topics} />}
      </QueryPanel>
    </>
  );
}
