import { useMemo } from 'react';
import { Link, useNavigate, useSearchParams } from 'react-router';
import { STANCES } from '../../../common/stances.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import { PhraseList } from '../../components/analysis/phrases.tsx';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { Chart, type ChartOption } from '../../components/chart.tsx';
import { useHasRole, useTopic, useTopics } from '../../components/context.ts';
import { ExportButton } from '../../components/exports/export-buttons.tsx';
import { buildUrl, toDateFilter } from '../../components/filters.ts';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { PaginatedPostList } from '../../components/posts/post-list.tsx';
import { ShareBar, StanceDot, TopicTag } from '../../components/stance.tsx';
import { Freshness } from '../../components/topic-notices.tsx';
import { useMessages } from './messages.ts';

interface Props {
  title: string;
  description: string;
  bars: [label: string, posts: number][];
  onBarClick?(index: number): void;
}

function ActivityChart({ title, description, bars, onBarClick }: Props) {
  const messages = useMessages();
  const option = useMemo(
    (): ChartOption => ({
      grid: { left: 40, right: 12, top: 28, bottom: 24 },
      tooltip: { trigger: 'axis' },
      xAxis: { type: 'category', data: bars.map(([label]) => label) },
      yAxis: { type: 'value', minInterval: 1, splitNumber: 3 },
      series: {
        type: 'bar',
        name: messages.posts,
        barMaxWidth: 32,
        data: bars.map(([, posts]) => posts),
      },
    }),
    [bars, messages],
  );
  return (
    <Panel title={title} description={description}>
      {bars.some(([, posts]) => posts) ? (
        <Chart option={option} label={title} height={180} onGridClick={onBarClick} />
      ) : (
        <p className="muted">{messages.noHours}</p>
      )}
    </Panel>
  );
}

type Profile = ResponseBody<'GET /api/authors/:author'>;

function StancesPanel({ profile: { author, topics } }: { profile: Profile }) {
  const messages = useMessages();
  const format = useFormatter();
  return (
    <Panel className="stack" title={messages.stancesByTopic} description={messages.tagHint}>
      {topics.map(({ topicId, tag, counts }) => (
        <div key={topicId} className="stack" style={{ gap: 6 }}>
          <div className="heading">
            <Link to={buildUrl('/author', { topic: topicId, author })} replace>
              <TopicTag topicId={topicId} tag={tag} />
            </Link>
            <span className="row post-meta small">
              {STANCES.filter((stance) => counts[stance]).map((stance) => (
                <Link key={stance} to={buildUrl('/posts', { topic: topicId, author, stance })}>
                  <StanceDot stance={stance} /> {messages.stances[stance]}{' '}
                  {format.number(counts[stance])}
                </Link>
              ))}
            </span>
          </div>
          <ShareBar shares={counts} />
        </div>
      ))}
    </Panel>
  );
}

function ProfileView({ profile }: { profile: Profile }) {
  const { author, posts, engagement, activity, every, hours, typical, timeZone } = profile;
  const messages = useMessages();
  const format = useFormatter(timeZone);
  const navigate = useNavigate();
  const isAdmin = useHasRole('admin');
  const selectedTopic = useTopic();
  const profileTopic =
    profile.topics.find(({ topicId }) => topicId === selectedTopic.id) ?? profile.topics[0];
  const topic = useTopics().find(({ id }) => id === profileTopic?.topicId) ?? selectedTopic;
  // A profile ignores the filters, so its links must not keep them.
  const buildPostsLink = (query: Record<string, string>) =>
    buildUrl('/posts', { topic: topic.id, author, ...query });

  const exportPath = buildRequestPath('GET /api/topics/:id/posts/export', {
    params: { id: topic.id },
    query: { author },
  });
  return (
    <>
      <PageHeader
        title={messages.title(profile.authorName ?? author)}
        actions={isAdmin && <Link to={`/data?author=${author}`}>{messages.erase}</Link>}
        description={
          <>
            <p>
              {messages.summary(
                format.number(posts),
                format.number(engagement),
                format.number(engagement / posts, 1),
                format.dateRange(profile.firstAt, profile.lastAt),
              )}
            </p>
            <Freshness allTopics />
          </>
        }
      />
      <StancesPanel profile={profile} />
      <Panel
        title={messages.typical}
        description={messages.typicalHint(format.number(typical.sampled))}
      >
        <PhraseList phrases={typical.phrases} buildPostsLink={(text) => buildPostsLink({ text })} />
      </Panel>
      <div className="columns">
        <ActivityChart
          title={messages.activity}
          description={timeZone}
          bars={activity.map((bucket) => [format.bucket(bucket, every), bucket.posts])}
          onBarClick={(index) =>
            activity[index] && navigate(buildPostsLink(toDateFilter(activity[index])))
          }
        />
        <ActivityChart
          title={messages.hours}
          description={timeZone}
          bars={hours.map((posts, hour) => [`${hour}:00`, posts])}
        />
      </div>
      <Panel
        title={messages.postsIn(topic.name)}
        actions={<ExportButton path={exportPath} hasPosts />}
      >
        <PaginatedPostList topicId={topic.id} query={{ author }} />
      </Panel>
      <p className="muted small">{messages.audited}</p>
    </>
  );
}

export default function AuthorPage() {
  const messages = useMessages();
  const author = useSearchParams()[0].get('author') ?? '';
  const options = { live: false, enabled: Boolean(author) };
  const profileQuery = useApi('GET /api/authors/:author', { params: { author } }, options);
  if (!author) return <EmptyState title={messages.none} hint={messages.noneHint} />;
  return (
    <QueryBoundary query={profileQuery}>
      {(profile) => <ProfileView profile={profile} />}
    </QueryBoundary>
  );
}
