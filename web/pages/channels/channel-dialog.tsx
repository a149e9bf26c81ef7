import { Button, Form, Input, InputNumber, Modal, Select } from 'antd';
import { useState } from 'react';
import type { RequestBody, ResponseBody } from '../../../server/app/api-types.ts';
import type { WebhookKind } from '../../../server/delivery/alerts/channels/schema.ts';
import { useAction } from '../../components/api.ts';
import { useTopics } from '../../components/context.ts';
import { toNamedOptions, toSelectOptions } from '../../components/controls.tsx';
import { REQUIRED, SelectField, TimeZoneSelect } from '../../components/form-fields.tsx';
import { BROWSER_TIME_ZONE } from '../../components/formatter.ts';
import { LANGUAGE_NAMES, useLanguage } from '../../components/messages.ts';
import { useMessages } from './messages.ts';

const SIGNED_WEBHOOK_KINDS: WebhookKind[] = ['webhook', 'feishu', 'dingtalk'];
const DEFAULT_PORTS: Record<string, number> = { starttls: 587, tls: 465, none: 25 };

const EMAIL_PATTERN = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;

const getFieldPath = (name: string) => ['destination', name];

function WebhookFields({ kind }: { kind: WebhookKind }) {
  const messages = useMessages();
  return (
    <>
      <Form.Item
        name={getFieldPath('url')}
        label={messages.url}
        extra={messages.urlHint[kind]}
        rules={REQUIRED}
      >
        <Input autoComplete="off" placeholder="https://" />
      </Form.Item>
      {SIGNED_WEBHOOK_KINDS.includes(kind) && (
        <Form.Item name={getFieldPath('secret')} label={messages.secret}>
          <Input.Password autoComplete="new-password" />
        </Form.Item>
      )}
    </>
  );
}

function EmailFields({ hasPassword }: { hasPassword: boolean }) {
  const messages = useMessages();
  const form = Form.useFormInstance();
  async function validateAddresses(_: unknown, addresses: string | string[] = []) {
    const invalidAddress = [addresses].flat().find((text) => text && !EMAIL_PATTERN.test(text));
    if (invalidAddress) throw new Error(messages.invalidAddress(invalidAddress));
  }
  function updateDefaultPort(security: string) {
    const isDefault = Object.values(DEFAULT_PORTS).includes(
      form.getFieldValue(getFieldPath('port')),
    );
    if (isDefault) form.setFieldValue(getFieldPath('port'), DEFAULT_PORTS[security]);
  }
  const securityLabels = { starttls: 'STARTTLS', tls: 'SSL / TLS', none: messages.noSecurity };
  const addressRules = [...REQUIRED, { validator: validateAddresses }];
  return (
    <>
      <div className="columns form-columns channel-fields">
        <Form.Item name={getFieldPath('host')} label={messages.host} rules={REQUIRED}>
          <Input placeholder="smtp.example.com" />
        </Form.Item>
        <Form.Item name={getFieldPath('security')} label={messages.security}>
          <Select options={toSelectOptions(securityLabels)} onChange={updateDefaultPort} />
        </Form.Item>
        <Form.Item name={getFieldPath('port')} label={messages.port} rules={REQUIRED}>
          <InputNumber min={1} max={65535} precision={0} />
        </Form.Item>
      </div>
      <div className="columns form-columns channel-fields">
        <Form.Item name={getFieldPath('user')} label={messages.user}>
          <Input autoComplete="off" />
        </Form.Item>
        <Form.Item name={getFieldPath('password')} label={messages.password}>
          <Input.Password
            autoComplete="new-password"
            placeholder={hasPassword ? messages.keepPassword : undefined}
          />
        </Form.Item>
      </div>
      <Form.Item
        name={getFieldPath('from')}
        label={messages.from}
        rules={addressRules}
        validateDebounce={800}
      >
        <Input placeholder="alerts@example.com" />
      </Form.Item>
      <Form.Item name={getFieldPath('to')} label={messages.to} rules={addressRules}>
        <Select mode="tags" open={false} suffixIcon={null} tokenSeparators={[...',; ，；']} />
      </Form.Item>
    </>
  );
}

export type Channel = ResponseBody<'POST /api/channels'>;

export const formatHour = (hour: number): string => `${String(hour).padStart(2, '0')}:00`;

type Values = RequestBody<'POST /api/channels'>;

const HOUR_OPTIONS = Array.from({ length: 24 }, (_, value) => ({
  value,
  label: formatHour(value),
}));

export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose(): void }) {
  const messages = useMessages();
  const language = useLanguage();
  const topics = useTopics();
  const [form] = Form.useForm<Values>();
  const create = useAction('POST /api/channels', { form, onSuccess: onClose });
  const update = useAction('PUT /api/channels/:id', { form, onSuccess: onClose });
  const [isReplacingUrl, setReplacingUrl] = useState(false);

  const storedDestination = channel?.destination;
  const defaultKind = language === 'zh' ? 'feishu' : 'slack';
  const kind =
    Form.useWatch(['destination', 'kind'], form) ?? storedDestination?.kind ?? defaultKind;
  const keepsUrl = kind !== 'email' && kind === storedDestination?.kind && !isReplacingUrl;
  const initialValues = {
    language,
    timeZone: BROWSER_TIME_ZONE,
    dashboardUrl: location.origin,
    ...channel,
    topicIds: channel?.topicIds?.filter((id) => topics.some((topic) => topic.id === id)),
    destination: { kind: defaultKind, security: 'starttls', port: 587, ...storedDestination },
  };

  function saveChannel(values: Values) {
    const topicIds = values.topicIds?.length ? values.topicIds : null;
    const body = { ...values, topicIds, dashboardUrl: values.dashboardUrl || null };
    if (!channel) return create.mutate({ body });
    const destination = keepsUrl ? undefined : body.destination;
    update.mutate({ params: { id: channel.id }, body: { ...body, destination } });
  }

  return (
    <Modal
      open
      centered
      width={620}
      title={channel ? messages.editChannel : messages.add}
      okText={messages.save}
      confirmLoading={create.isPending || update.isPending}
      onOk={form.submit}
      onCancel={onClose}
    >
      <Form
        name="channel"
        form={form}
        layout="vertical"
        initialValues={initialValues}
        onFinish={saveChannel}
      >
        <div className="columns form-columns channel-fields">
          <Form.Item name="name" label={messages.name} rules={REQUIRED}>
            <Input maxLength={100} />
          </Form.Item>
          <SelectField
            name={['destination', 'kind']}
            label={messages.kind}
            labels={messages.kinds}
          />
          <SelectField name="language" label={messages.language} labels={LANGUAGE_NAMES} />
        </div>
        {kind === 'email' && (
          <EmailFields hasPassword={storedDestination?.kind === kind && !!storedDestination.user} />
        )}
        {kind !== 'email' && !keepsUrl && <WebhookFields kind={kind} />}
        {keepsUrl && (
          <Form.Item>
            <div className="row">
              <span className="muted">{messages.hidden}</span>
              <Button size="small" onClick={() => setReplacingUrl(true)}>
                {messages.replace}
              </Button>
            </div>
          </Form.Item>
        )}
        <Form.Item name="topicIds" label={messages.topics}>
          <Select
            mode="multiple"
            allowClear
            placeholder={messages.allTopics}
            showSearch={{ optionFilterProp: 'label' }}
            options={toNamedOptions(topics)}
          />
        </Form.Item>
        <div className="columns form-columns channel-fields">
          <Form.Item name="briefHour" label={messages.brief} extra={messages.briefHint}>
            <Select allowClear placeholder={messages.noBrief} options={HOUR_OPTIONS} />
          </Form.Item>
          <Form.Item name="timeZone" label={messages.timeZone}>
            <TimeZoneSelect />
          </Form.Item>
        </div>
        <Form.Item name="dashboardUrl" label={messages.dashboardUrl} extra={messages.dashboardHint}>
          <Input />
        </Form.Item>
      </Form>
    </Modal>
  );
}
