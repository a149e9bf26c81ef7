import { ExperimentOutlined, TagsOutlined, UploadOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useNavigate, useSearchParams } from 'react-router';
import { useAction, useApi } from '../components/api.ts';
import { type Topic, TopicContext, useHasRole } from '../components/context.ts';
import { BROWSER_TIME_ZONE } from '../components/formatter.ts';
import { EmptyState, QueryBoundary } from '../components/layout.tsx';
import { useLanguage } from '../components/messages.ts';
import { getPreference, setPreference } from '../components/preferences.ts';
import { useMessages } from './messages.ts';

type OnboardingCardProps = { icon: ReactNode; hint: string; children: ReactNode };

function OnboardingCard({ icon, hint, children }: OnboardingCardProps) {
  return (
    <div className="panel onboarding-card">
      <span className="onboarding-icon" aria-hidden>
        {icon}
      </span>
      <p className="muted">{hint}</p>
      {children}
    </div>
  );
}

/** Shown while no topic exists. */
function Onboarding() {
  const messages = useMessages();
  const language = useLanguage();
  const navigate = useNavigate();
  const isAdmin = useHasRole('admin');
  const isOperator = useHasRole('operator');
  const loadSample = useAction('POST /api/sample', {
    onSuccess: ({ topicIds }) => navigate(`/trend?topic=${topicIds[language]}`),
  });
  return (
    <div className="onboarding stack">
      <h1>{messages.welcome}</h1>
      <p className="muted">{messages.intro}</p>
      {!isAdmin && <p>{messages.waitForAdmin}</p>}
      <QueryBoundary query={useApi('GET /api/sources')}>
        {(sources) => (
          <div className="columns">
            {isAdmin && sources.length > 0 && (
              <OnboardingCard icon={<TagsOutlined />} hint={messages.topicHint}>
                <Button
                  type="primary"
                  onClick={() => navigate(`/topics/new?source=${sources.at(-1)?.id}`)}
                >
                  {messages.createTopic}
                </Button>
              </OnboardingCard>
            )}
            {isOperator && (
              <OnboardingCard icon={<UploadOutlined />} hint={messages.importHint}>
                <Button
                  type={sources.length ? 'default' : 'primary'}
                  onClick={() => navigate('/import')}
                >
                  {messages.importFile}
                </Button>
              </OnboardingCard>
            )}
            {isAdmin && (
              <OnboardingCard icon={<ExperimentOutlined />} hint={messages.sampleHint}>
                <Button
                  loading={loadSample.isPending}
                  onClick={() => loadSample.mutate({ body: { timeZone: BROWSER_TIME_ZONE } })}
                >
                  {messages.sample}
                </Button>
              </OnboardingCard>
            )}
          </div>
        )}
      </QueryBoundary>
      {isOperator && <Link to="/sources">{messages.connect}</Link>}
    </div>
  );
}

function SelectedTopicProvider({ topics, children }: { topics: Topic[]; children: ReactNode }) {
  const messages = useMessages();
  const requestedId = useSearchParams()[0].get('topic');
  // Read once, so that a selection in another tab does not change this page's topic.
  const [storedId] = useState(() => getPreference('topic'));
  const findTopic = (id: string) => topics.find((topic) => String(topic.id) === id);
  const topic = requestedId
    ? findTopic(requestedId)
    : (findTopic(storedId) ?? topics.find(({ state }) => state !== 'archived') ?? topics[0]);
  useEffect(() => {
    if (topic) setPreference('topic', String(topic.id));
  }, [topic]);

  if (topic) return <TopicContext value={topic}>{children}</TopicContext>;
  return (
    <EmptyState title={messages.topicNotFound}>
      <Button href="/">{messages.home}</Button>
    </EmptyState>
  );
}

/** Provides `TopicContext` to an analysis page, or renders `Onboarding` while no topic exists. */
export function TopicProvider({ children }: { children: ReactNode }) {
  return (
    <QueryBoundary query={useApi('GET /api/topics')} empty={<Onboarding />}>
      {(topics) => <SelectedTopicProvider topics={topics}>{children}</SelectedTopicProvider>}
    </QueryBoundary>
  );
}
