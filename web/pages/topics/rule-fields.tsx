import { AutoComplete, Form, Input, Radio, Select } from 'antd';
import type { Rule, TopicInput } from '../../../server/corpus/topics/schema.ts';
import { useApi } from '../../components/api.ts';
import { toNamedOptions, toSelectOptions } from '../../components/controls.tsx';
import { NOT_BLANK } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { useFormMessages } from './form-messages.ts';

/** The form's values, with a possibly incomplete rule of any kind. */
export interface TopicDraft extends Partial<Omit<TopicInput, 'rule'>> {
  rule: { kind: Rule['kind']; sourceId?: number; query?: string; column?: string; value?: string };
}

/** Returns undefined while a required field of `rule` is missing. */
export function buildRule(rule: TopicDraft['rule']): Rule | undefined {
  const { kind, sourceId, query, column, value } = rule;
  if (kind === 'source') return sourceId ? { kind, sourceId } : undefined;
  if (kind === 'keywords') return query?.trim() ? { kind, query, sourceId } : undefined;
  return column && value?.trim() ? { kind, column, value, sourceId } : undefined;
}

function ColumnFields({ rule: { sourceId, column } }: { rule: TopicDraft['rule'] }) {
  const messages = useFormMessages();
  const format = useFormatter();
  const columnsQuery = useApi(
    'GET /api/sources/:id/columns',
    { params: { id: sourceId ?? 0 } },
    { enabled: Boolean(sourceId), live: false },
  );
  const columns = (sourceId && columnsQuery.data) || [];
  const values = columns.find((entry) => entry.column === column)?.values ?? [];
  return (
    <>
      <Form.Item
        name={['rule', 'column']}
        label={messages.column}
        rules={NOT_BLANK}
        extra={!sourceId && messages.columnHint}
      >
        <AutoComplete options={columns.map(({ column }) => ({ value: column }))} />
      </Form.Item>
      <Form.Item name={['rule', 'value']} label={messages.value} rules={NOT_BLANK}>
        <AutoComplete
          showSearch={{ filterOption: true }}
          options={values.map(({ value, posts }) => ({
            value,
            label: `${value} (${format.number(posts)})`,
          }))}
        />
      </Form.Item>
    </>
  );
}

interface Props {
  rule: TopicDraft['rule'];
  sources: { id: number; name: string }[];
  /** The preview's error for `rule.query`. */
  syntaxError?: string;
}

export function RuleFields({ rule, sources, syntaxError }: Props) {
  const messages = useFormMessages();
  const needsSource = rule.kind === 'source';
  return (
    <>
      <Form.Item name={['rule', 'kind']} label={messages.members} extra={messages.membersHint}>
        <Radio.Group aria-label={messages.members} options={toSelectOptions(messages.kinds)} />
      </Form.Item>
      <Form.Item
        name={['rule', 'sourceId']}
        label={messages.source}
        rules={[{ required: needsSource }]}
      >
        <Select
          allowClear={!needsSource}
          placeholder={needsSource ? undefined : messages.anySource}
          options={toNamedOptions(sources)}
        />
      </Form.Item>
      {rule.kind === 'column' && <ColumnFields rule={rule} />}
      {rule.kind === 'keywords' && (
        <Form.Item
          name={['rule', 'query']}
          label={messages.query}
          extra={messages.queryHint}
          rules={NOT_BLANK}
          help={syntaxError}
          validateStatus={syntaxError ? 'error' : undefined}
        >
          <Input.TextArea
            autoSize={{ minRows: 2 }}
            placeholder={messages.queryExample}
            spellCheck={false}
          />
        </Form.Item>
      )}
    </>
  );
}
