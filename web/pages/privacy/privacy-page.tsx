import { App, AutoComplete, Button, Form, Input, InputNumber, Radio } from 'antd';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import type { RequestBody, ResponseBody } from '../../../server/app/api-types.ts';
import { buildRequestPath, useAction, useApi } from '../../components/api.ts';
import { DownloadButton } from '../../components/controls.tsx';
import { REQUIRED } from '../../components/form-fields.tsx';
import { PageHeader, Panel, QueryPanel } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';

function ErasureForm({ authors, platforms }: ResponseBody<'GET /api/erasures'>) {
  const messages = useMessages();
  const { message } = App.useApp();
  const [form] = Form.useForm<RequestBody<'POST /api/erasures'>>();
  const [byPseudonym, setByPseudonym] = useState(true);
  const [search] = useSearchParams();

  const erase = useAction('POST /api/erasures', {
    onSuccess({ author }) {
      message.success(messages.erased(author));
      form.setFieldsValue({ author: '', id: '' });
    },
  });
  const preview = useAction('POST /api/erasures/preview', {
    form,
    onSuccess({ author, posts, rejectedRows, erased }) {
      if (erased) return void message.info(messages.erased(author));
      const summary =
        posts || rejectedRows
          ? messages.erasurePreview(posts, rejectedRows)
          : messages.nothingToErase;
      const title = messages.confirmErase(author);
      const content = `${summary} ${messages.irreversible}`;
      erase.confirm({ title, content, okText: messages.erase }, { body: { author } });
    },
  });

  return (
    <Form
      name="erasure"
      form={form}
      layout="vertical"
      autoComplete="off"
      initialValues={{ author: search.get('author') ?? '', platform: platforms[0] }}
      onFinish={(body) => preview.mutate({ body })}
    >
      <Form.Item label={messages.identifyBy}>
        <Radio.Group
          aria-label={messages.identifyBy}
          value={byPseudonym}
          onChange={({ target }) => setByPseudonym(target.value)}
          options={[
            { value: true, label: messages.pseudonym },
            { value: false, label: messages.original },
          ]}
        />
      </Form.Item>
      {byPseudonym && (
        <Form.Item
          name="author"
          label={messages.pseudonym}
          extra={messages.pseudonymHint}
          rules={REQUIRED}
        >
          <Input />
        </Form.Item>
      )}
      {!byPseudonym && (
        <>
          <Form.Item
            name="platform"
            label={messages.platform}
            extra={messages.platformHint}
            rules={REQUIRED}
          >
            <AutoComplete options={platforms.map((value) => ({ value }))} />
          </Form.Item>
          <Form.Item name="id" label={messages.id} extra={messages.idHint} rules={REQUIRED}>
            <Input />
          </Form.Item>
        </>
      )}
      <div className="row">
        <Button htmlType="submit" loading={preview.isPending || erase.isPending}>
          {messages.find}
        </Button>
        {authors > 0 && <span className="muted">{messages.erasedCount(authors)}</span>}
      </div>
    </Form>
  );
}

interface Values {
  limited: boolean;
  days: number;
}

function RetentionForm({ days }: { days: number | null }) {
  const messages = useMessages();
  const { message } = App.useApp();
  const [form] = Form.useForm<Values>();
  const limited = Form.useWatch('limited', form);

  const save = useAction('PUT /api/retention', {
    form,
    onSuccess: ({ deleted }) =>
      message.success(deleted ? messages.deleted(deleted) : messages.saved),
  });
  // The admin confirms the number of expired posts before any is deleted.
  const preview = useAction('POST /api/retention/preview', {
    form,
    onSuccess({ expired, posts }, input) {
      if (!expired) return save.mutate(input);
      const title = messages.confirmDelete(expired, posts);
      save.confirm({ title, content: messages.irreversible }, input);
    },
  });
  const handleSubmit = ({ limited, days }: Values) =>
    limited ? preview.mutate({ body: { days } }) : save.mutate({ body: { days: null } });

  return (
    <Form
      name="retention"
      form={form}
      layout="vertical"
      initialValues={{ limited: days !== null, days: days ?? 365 }}
      onFinish={handleSubmit}
    >
      <Form.Item name="limited" label={messages.keep}>
        <Radio.Group
          aria-label={messages.keep}
          options={[
            { value: false, label: messages.unlimited },
            { value: true, label: messages.limited },
          ]}
        />
      </Form.Item>
      {limited && (
        <Form.Item name="days" label={messages.days} extra={messages.daysHint} rules={REQUIRED}>
          <InputNumber precision={0} />
        </Form.Item>
      )}
      <div className="row">
        <Button type="primary" htmlType="submit" loading={preview.isPending || save.isPending}>
          {messages.save}
        </Button>
        <span className="muted">{messages.currentRetention(days)}</span>
      </div>
    </Form>
  );
}

export default function PrivacyPage() {
  const messages = useMessages();
  const retention = useApi('GET /api/retention');
  const erasures = useApi('GET /api/erasures');

  return (
    <>
      <PageHeader description={messages.description} />
      <div className="columns">
        <QueryPanel
          title={messages.retention}
          description={messages.retentionHint}
          query={retention}
        >
          {({ days }) => <RetentionForm days={days} />}
        </QueryPanel>
        <QueryPanel title={messages.erasure} description={messages.erasureHint} query={erasures}>
          {(data) => <ErasureForm {...data} />}
        </QueryPanel>
      </div>
      <Panel title={messages.backup} description={messages.backupHint}>
        <div className="row">
          <DownloadButton href={buildRequestPath('GET /api/backup')} download>
            {messages.download}
          </DownloadButton>
          <span className="muted">
            {messages.restore} <code>stancevane restore FILE</code>
          </span>
        </div>
      </Panel>
    </>
  );
}
