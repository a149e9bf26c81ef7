import { Form, InputNumber, Modal } from 'antd';
import { ALERT_LIMITS, ALERT_WINDOWS } from '../../../common/limits.ts';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import type { Condition } from '../../../server/delivery/alerts/rules/schema.ts';
import { useAction } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { REQUIRED, SelectField } from '../../components/form-fields.tsx';
import { useMessages } from './messages.ts';

export type Rule = ResponseBody<'POST /api/topics/:id/alert-rules'>;

export const toPercentagePoints = (share: number): number => Number((100 * share).toFixed(4));

const DEFAULT_CONDITION = {
  kind: 'threshold',
  every: 'auto',
  stance: 'against',
  direction: 'above',
  ...Object.fromEntries(
    Object.entries(ALERT_LIMITS).map(([name, { defaultValue }]) => [name, defaultValue]),
  ),
};

/** The API takes shares in 0..1, and the form shows percentage points. */
const PERCENTAGE_FIELD_PROPS = {
  getValueProps: (share: number | null) => ({ value: share && toPercentagePoints(share) }),
  normalize: (points: number | null) => points && Number((points / 100).toFixed(6)),
};

type FieldName = keyof ReturnType<typeof useMessages>['field'];

function NumberField({ name }: { name: keyof typeof ALERT_LIMITS }) {
  const messages = useMessages();

  const isShare = name === 'share' || name === 'minChange';
  const { min, max } = ALERT_LIMITS[name];
  const toDisplayed = isShare ? toPercentagePoints : Number;
  const props = { label: messages.field[name], ...(isShare && PERCENTAGE_FIELD_PROPS) };
  return (
    <Form.Item name={['condition', name]} rules={REQUIRED} {...props}>
      <InputNumber min={toDisplayed(min)} max={toDisplayed(max)} />
    </Form.Item>
  );
}

function EnumField({ name, labels }: { name: FieldName; labels: Record<string, string> }) {
  const { field, everyHint } = useMessages();
  const extra = name === 'every' && everyHint;
  return (
    <SelectField name={['condition', name]} label={field[name]} extra={extra} labels={labels} />
  );
}

export function RuleDialog({ rule, onClose }: { rule?: Rule; onClose(): void }) {
  const messages = useMessages();
  const topic = useTopic();
  const [form] = Form.useForm<{ condition: Condition }>();
  const kind = Form.useWatch(['condition', 'kind'], form);
  const create = useAction('POST /api/topics/:id/alert-rules', { form, onSuccess: onClose });
  const update = useAction('PATCH /api/alert-rules/:id', { form, onSuccess: onClose });

  const windows = ALERT_WINDOWS.map((every) => [every, messages.granularities[every]]);
  return (
    <Modal
      open
      width={440}
      title={rule ? messages.editRule : messages.add}
      okText={messages.save}
      confirmLoading={create.isPending || update.isPending}
      onOk={form.submit}
      onCancel={onClose}
    >
      <Form
        name="rule"
        form={form}
        layout="vertical"
        initialValues={{ condition: { ...DEFAULT_CONDITION, ...rule?.condition } }}
        onFinish={(body) =>
          rule
            ? update.mutate({ params: { id: rule.id }, body })
            : create.mutate({ params: { id: topic.id }, body })
        }
      >
        <EnumField name="kind" labels={messages.kind} />
        {(kind === 'threshold' || kind === 'forecast') && (
          <div className="columns form-columns rule-crossing">
            <EnumField name="stance" labels={messages.stances} />
            <EnumField name="direction" labels={messages.direction} />
            <NumberField name="share" />
          </div>
        )}
        {kind === 'shift' && <NumberField name="minChange" />}
        {kind === 'volume' && <NumberField name="factor" />}
        {kind === 'silence' ? (
          <NumberField name="hours" />
        ) : (
          <EnumField
            name="every"
            labels={{ auto: messages.automatic, ...Object.fromEntries(windows) }}
          />
        )}
        <button type="submit" hidden />
      </Form>
    </Modal>
  );
}
