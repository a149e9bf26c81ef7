import { Alert } from 'antd';
import { use, useState } from 'react';
import { Link } from 'react-router';
import { TopicContext, useHasRole, useSources, useTopic } from './context.ts';
import { LinkButton } from './controls.tsx';
import { useFormatter } from './formatter.ts';
import { defineMessages, useCommonMessages } from './messages.ts';
import { countBacklog, ScoringProgress, useScoring } from './scoring.tsx';

const MAX_COLLAPSED_SOURCES = 4;

/** Shows each source's newest post time, since a stopped collector looks like a drop in volume. */
export function Freshness({ allTopics = false }: { allTopics?: boolean }) {
  const messages = useCommonMessages();
  const format = useFormatter();
  const topic = use(TopicContext);
  const [isExpanded, setExpanded] = useState(false);
  const sources = useSources(allTopics ? undefined : topic);
  if (sources.length === 0) return null;
  return (
    <p className="row freshness muted small" data-testid="freshness">
      <span>{messages.newestPostBySource}</span>
      {sources
        .slice(0, isExpanded ? undefined : MAX_COLLAPSED_SOURCES)
        .map(({ id, name, newestPostAt }) => (
          <span key={id} title={newestPostAt ? format.dateTime(newestPostAt) : undefined}>
            <b>{name}</b> {newestPostAt ? format.ago(newestPostAt) : messages.noPostYet}
          </span>
        ))}
      {!isExpanded && sources.length > MAX_COLLAPSED_SOURCES && (
        <LinkButton onClick={() => setExpanded(true)}>
          {messages.moreSources(sources.length - MAX_COLLAPSED_SOURCES)}
        </LinkButton>
      )}
    </p>
  );
}

const useMessages = defineMessages({
  en: {
    synthetic: 'Sample data: these posts are synthetic, and nobody’s real opinion.',
    paused: 'Scoring is paused for this topic: new posts are gathered, and wait.',
    archived: 'This topic is archived: it takes no new posts.',
    outdated:
      'The model has changed, and this topic is being rescored. Older posts keep the previous model’s scores until all are done, so shares can differ between new and older posts.',
    noWorkers:
      'No worker is connected, so nothing is being scored. An operator can start one with “stancevane worker”.',
    manage: 'Manage topics',
  },
  zh: {
    synthetic: '示例数据：这些帖子是合成的，不代表任何人的真实观点。',
    paused: '该话题已暂停评分：新帖子仍会收录，等待评分。',
    archived: '该话题已归档，不再收录新帖子。',
    outdated:
      '模型已更换，该话题正在重新评分。全部完成之前，较早的帖子仍显示旧模型的评分，因此新旧帖子的占比可能不一致。',
    noWorkers: '没有工作进程在线，评分已停止。操作员可以运行“stancevane worker”启动一个。',
    manage: '管理话题',
  },
});

/** Shows the conditions that affect the topic's figures. */
export function TopicNotices() {
  const messages = useMessages();
  const topic = useTopic();
  const manageLink = useHasRole('admin') && <Link to="/topics">{messages.manage}</Link>;
  const scoring = useScoring().data;
  const progress = scoring?.topics.find(
    (entry) => entry.topicId === topic.id && countBacklog(entry),
  );
  const renderNotice = (type: 'info' | 'warning', title: string, action?: typeof manageLink) => (
    <Alert className="notice" role="status" showIcon type={type} title={title} action={action} />
  );
  return (
    <>
      {topic.synthetic && renderNotice('info', messages.synthetic)}
      {topic.state !== 'active' && renderNotice('warning', messages[topic.state], manageLink)}
      {topic.outdated &&
        topic.state !== 'archived' &&
        renderNotice('warning', messages.outdated, manageLink)}
      {progress && !scoring?.hasWorkers && renderNotice('warning', messages.noWorkers)}
      {progress && (
        <div className="panel notice">
          <ScoringProgress progress={progress} />
        </div>
      )}
    </>
  );
}
