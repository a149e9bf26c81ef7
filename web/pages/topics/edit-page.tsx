import { Button, Form, Input } from 'antd';
import { useEffect, useState } from 'react';
import { useNavigate, useParams, useSearchParams } from 'react-router';
import type { TopicInput } from '../../../server/corpus/topics/schema.ts';
import type { ListedSource } from '../../../server/ingestion/imports/schema.ts';
import { useAction, useApi } from '../../components/api.ts';
import type { Topic } from '../../components/context.ts';
import { NOT_BLANK, TimeZoneSelect } from '../../components/form-fields.tsx';
import { BROWSER_TIME_ZONE } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { useFormMessages } from './form-messages.ts';
import { PreviewPanel, usePreview } from './preview-panel.tsx';
import { buildRule, RuleFields, type TopicDraft } from './rule-fields.tsx';
import './topics.css';

interface Props {
  /** Undefined for a new topic. */
  topic?: Topic;
  initial: TopicDraft;
  sources: ListedSource[];
}

function TopicForm({ topic, initial, sources }: Props) {
  const messages = useFormMessages();
  const navigate = useNavigate();
  const [form] = Form.useForm<TopicDraft>();
  const [draft, setDraft] = useState(initial);
  const [isTimeZoneEdited, setTimeZoneEdited] = useState(Boolean(topic));
  const preview = usePreview(draft);
  const create = useAction('POST /api/topics', {
    form,
    onSuccess: ({ id }) => navigate(`/trend?topic=${id}`),
  });
  const update = useAction('PATCH /api/topics/:id', {
    form,
    successMessage: messages.saved,
    onSuccess: () => navigate('/topics'),
  });

  // A source's time zone is inferred from its first posts, possibly after this form has opened.
  const sourceTimeZone = sources.find(({ id }) => id === draft.rule.sourceId)?.timeZone;
  useEffect(() => {
    if (sourceTimeZone && !isTimeZoneEdited) form.setFieldValue('timeZone', sourceTimeZone);
  }, [form, sourceTimeZone, isTimeZoneEdited]);

  function handleValuesChange(changed: { timeZone?: string }) {
    if (changed.timeZone) setTimeZoneEdited(true);
    setDraft(form.getFieldsValue(true));
  }

  function saveTopic(values: TopicDraft) {
    const body = { ...values, rule: buildRule(values.rule) } as TopicInput;
    if (topic) update.mutate({ params: { id: topic.id }, body });
    else create.mutate({ body });
  }

  const isTargetChanged = topic && draft.target?.trim() !== topic.target;
  return (
    <div className="columns topic-editor">
      <Panel>
        <Form
          form={form}
          layout="vertical"
          initialValues={initial}
          onValuesChange={handleValuesChange}
          onFinish={saveTopic}
        >
          <Form.Item name="name" label={messages.name} rules={NOT_BLANK}>
            <Input autoFocus={!topic} maxLength={100} placeholder={messages.nameExample} />
          </Form.Item>
          <Form.Item
            name="target"
            label={messages.target}
            extra={messages.targetHint}
            rules={NOT_BLANK}
            {...(isTargetChanged &&
              draft.target && { help: messages.targetChanged, validateStatus: 'warning' })}
          >
            <Input maxLength={200} placeholder={messages.targetExample} />
          </Form.Item>
          <RuleFields rule={draft.rule} sources={sources} syntaxError={preview.syntaxError} />
          <Form.Item name="timeZone" label={messages.timeZone} extra={messages.timeZoneHint}>
            <TimeZoneSelect />
          </Form.Item>
          <div className="row">
            <Button type="primary" htmlType="submit" loading={create.isPending || update.isPending}>
              {topic ? messages.save : messages.submit}
            </Button>
            <Button onClick={() => navigate('/topics')}>{messages.cancel}</Button>
          </div>
        </Form>
      </Panel>
      <PreviewPanel {...preview} />
    </div>
  );
}

/** The default rule selects the whole of source `sourceId`, or of the only source. */
function createDraft(sources: ListedSource[], sourceId: number): TopicDraft {
  const source = sources.length === 1 ? sources[0] : sources.find(({ id }) => id === sourceId);
  return {
    timeZone: source?.timeZone ?? BROWSER_TIME_ZONE,
    rule: { kind: sources.length ? 'source' : 'keywords', sourceId: source?.id },
  };
}

export default function EditPage() {
  const messages = useFormMessages();
  const { id } = useParams();
  const sourceId = Number(useSearchParams()[0].get('source'));
  const topics = useApi('GET /api/topics');
  return (
    <>
      <PageHeader title={id ? messages.editTopic : messages.create} />
      <QueryBoundary query={useApi('GET /api/sources')}>
        {(sources) => (
          <QueryBoundary query={topics}>
            {(topicList) => {
              const topic = topicList.find((topic) => String(topic.id) === id);
              if (id && !topic) return <EmptyState title={messages.topicNotFound} />;
              const initial = topic ?? createDraft(sources, sourceId);
              return <TopicForm key={id} topic={topic} initial={initial} sources={sources} />;
            }}
          </QueryBoundary>
        )}
      </QueryBoundary>
    </>
  );
}
