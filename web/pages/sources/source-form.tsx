import { Button, Form, Input, Segmented } from 'antd';
import { useState } from 'react';
import type { RequestBody } from '../../../server/app/api-types.ts';
import { useAction } from '../../components/api.ts';
import { useHasRole } from '../../components/context.ts';
import { CheckboxField } from '../../components/form-fields.tsx';
import { Panel } from '../../components/layout.tsx';
import { KeepNamesField, TimeZoneField } from '../../components/mapping/mapping-form.tsx';
import {
  ConnectionFields,
  type ConnectionKind,
  normalizePassword,
} from '../../components/sources/connection-fields.tsx';
import type { LiveSource } from '../../components/sources/live-sources-panel.tsx';
import { type ConnectionTestResult, ConnectionTestView } from './connection-test-view.tsx';
import { useMessages } from './messages.ts';

type Body = RequestBody<'POST /api/live-sources'>;
type Values = Body & { forgetLogin?: boolean; sample?: string };

const EXAMPLE_POST = '{"id": "1", "text": "…", "postedAt": "2024-03-05T08:30:00Z"}';

function getDefaultName(connection: Body['connection']): string {
  if (connection.kind === 'mongodb') return connection.collection;
  if (connection.kind === 'redis') return connection.key;
  return (connection.kind === 'folder' && connection.path.match(/[^\\/]+/g)?.at(-1)) || 'HTTP';
}

type SourceFormProps = { source?: LiveSource; onClose(saved?: LiveSource): void };

/** `onClose` receives the created source, or undefined after an update or a cancellation. */
export function SourceForm({ source, onClose }: SourceFormProps) {
  const messages = useMessages();

  const isAdmin = useHasRole('admin');
  const [form] = Form.useForm<Values>();
  const [kind, setKind] = useState<ConnectionKind>(source?.connection.kind ?? 'mongodb');
  const [mapping, setMapping] = useState(source?.mapping ?? null);
  const [testResult, setTestResult] = useState<ConnectionTestResult>();
  const test = useAction('POST /api/live-sources/test', { form, onSuccess: setTestResult });
  const create = useAction('POST /api/live-sources', { form, onSuccess: onClose });
  const update = useAction('PUT /api/live-sources/:id', {
    form,
    successMessage: messages.saved,
    onSuccess: () => onClose(),
  });

  function buildBody({ forgetLogin, timeZone = null, ...values }: Values) {
    const connection = normalizePassword(
      { ...values.connection, kind } as Body['connection'],
      forgetLogin,
    );
    const name = values.name?.trim() || getDefaultName(connection).slice(0, 100);
    return { ...values, name, connection, timeZone, mapping };
  }
  async function testConnection(selected = mapping) {
    setMapping(selected);
    const values = await form.validateFields().catch(() => undefined);
    if (values)
      test.mutate({ body: { ...buildBody(values), mapping: selected, sourceId: source?.id } });
  }
  // A new source must be previewed first, except an HTTP source, which may have no data yet.
  const canSave = !!source || !!testResult || kind === 'http';
  function handleSubmit(values: Values) {
    if (!canSave) void testConnection();
    else if (source) update.mutate({ params: { id: source.id }, body: buildBody(values) });
    else create.mutate({ body: buildBody(values) });
  }
  function selectKind(selected: ConnectionKind) {
    form.resetFields();
    setKind(selected);
    setMapping(null);
    setTestResult(undefined);
  }
  function selectAlternative(name: string) {
    form.setFieldValue(['connection', kind === 'redis' ? 'key' : 'collection'], name);
    void testConnection();
  }

  const kindOptions = Object.entries(messages.kind).map(([value, label]) => ({
    value: value as ConnectionKind,
    label,
    disabled: value === 'folder' && !isAdmin,
  }));
  return (
    <Form
      form={form}
      className="stack"
      layout="vertical"
      initialValues={source}
      onFinish={handleSubmit}
      onValuesChange={(changed: Partial<Values>) => {
        if (changed.connection && !('drain' in changed.connection)) setTestResult(undefined);
        if ('timeZone' in changed && testResult) void testConnection();
      }}
    >
      <Panel
        title={source ? messages.editSource(source.name) : messages.connect}
        description={messages.kindHelp[kind]}
        actions={
          !source && (
            <Segmented
              aria-label={messages.kindLabel}
              options={kindOptions}
              value={kind}
              onChange={selectKind}
            />
          )
        }
      >
        <ConnectionFields kind={kind} hasLogin={source?.hasLogin} />
        {kind === 'http' && (
          <Form.Item name="sample" label={messages.sample}>
            <Input.TextArea rows={4} placeholder={EXAMPLE_POST} spellCheck={false} />
          </Form.Item>
        )}
        <div className="row">
          {canSave ? (
            <Button loading={test.isPending} onClick={() => testConnection()}>
              {kind === 'http' ? messages.preview : messages.test}
            </Button>
          ) : (
            <>
              <Button type="primary" htmlType="submit" loading={test.isPending}>
                {messages.test}
              </Button>
              <Button onClick={() => onClose()}>{messages.cancel}</Button>
            </>
          )}
        </div>
      </Panel>
      {testResult && (
        <Panel title={messages.preview} className="stack">
          <ConnectionTestView
            kind={kind}
            testResult={testResult}
            mapping={mapping}
            onMappingChange={testConnection}
            onSelectAlternative={selectAlternative}
          />
        </Panel>
      )}
      {canSave && (
        <Panel>
          <div className="columns form-columns">
            <Form.Item name="name" label={messages.name}>
              <Input
                maxLength={100}
                placeholder={test.variables && getDefaultName(test.variables.body.connection)}
              />
            </Form.Item>
            <TimeZoneField detectedTimeZone={testResult?.preview.timeZone} />
          </div>
          {kind === 'redis' && (
            <CheckboxField
              name={['connection', 'drain']}
              label={messages.drain}
              extra={messages.drainHelp}
            />
          )}
          {isAdmin && <KeepNamesField />}
          <div className="row">
            <Button type="primary" htmlType="submit" loading={create.isPending || update.isPending}>
              {source ? messages.save : messages.saveAndRead}
            </Button>
            <Button onClick={() => onClose()}>{messages.cancel}</Button>
          </div>
        </Panel>
      )}
    </Form>
  );
}
