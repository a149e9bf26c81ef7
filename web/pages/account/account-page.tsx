import { Alert, Button, Form, Input, type TableColumnsType, Typography } from 'antd';
import type { RequestBody, ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import { useHasRole, useUser } from '../../components/context.ts';
import { DataTable } from '../../components/data-table.tsx';
import { REQUIRED } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';

type Token = ResponseBody<'GET /api/tokens'>[number];

function TokensPanel() {
  const messages = useMessages();
  const format = useFormatter();
  const [form] = Form.useForm<{ name: string }>();
  const create = useAction('POST /api/tokens', { form, onSuccess: () => form.resetFields() });
  const revoke = useAction('DELETE /api/tokens/:id', { onSuccess: () => create.reset() });

  function confirmRevoke({ id, name }: Token) {
    const options = { title: messages.confirmRevoke(name), content: messages.revokeHint };
    revoke.confirm({ ...options, okText: messages.revoke }, { params: { id } });
  }

  const columns: TableColumnsType<Token> = [
    { title: messages.name, dataIndex: 'name' },
    { title: messages.owner, dataIndex: 'owner', hidden: !useHasRole('admin') },
    { title: messages.created, render: (_, { createdAt }) => format.date(createdAt) },
  ];
  const renderActions = (token: Token) => (
    <Button type="link" size="small" danger onClick={() => confirmRevoke(token)}>
      {messages.revoke}
    </Button>
  );

  return (
    <Panel className="stack" title={messages.tokens} description={messages.tokensHint}>
      <Form form={form} layout="vertical" onFinish={(body) => create.mutate({ body })}>
        <Form.Item name="name" label={messages.tokenName} rules={REQUIRED}>
          <Input maxLength={100} autoComplete="off" />
        </Form.Item>
        <Button htmlType="submit" loading={create.isPending}>
          {messages.create}
        </Button>
      </Form>
      {create.data && (
        <Alert
          type="success"
          title={messages.copyNow}
          description={
            <>
              <Typography.Text code copyable data-testid="secret">
                {create.data.secret}
              </Typography.Text>
              <p className="small">{messages.usage}</p>
            </>
          }
        />
      )}
      <QueryBoundary query={useApi('GET /api/tokens')} empty={<EmptyState title={messages.none} />}>
        {(tokens) => <DataTable columns={columns} renderActions={renderActions} rows={tokens} />}
      </QueryBoundary>
    </Panel>
  );
}

function PasswordPanel() {
  const messages = useMessages();
  const [form] = Form.useForm<RequestBody<'PUT /api/password'>>();
  const changePassword = useAction('PUT /api/password', {
    form,
    successMessage: messages.changed,
    onSuccess: () => form.resetFields(),
  });
  return (
    <Panel title={messages.change} description={messages.changeHint}>
      <Form form={form} layout="vertical" onFinish={(body) => changePassword.mutate({ body })}>
        {/* Gives a password manager the user name for the new password. */}
        <input hidden readOnly autoComplete="username" value={useUser().name} />
        <Form.Item name="current" label={messages.current} rules={REQUIRED}>
          <Input.Password autoComplete="current-password" />
        </Form.Item>
        <Form.Item
          name="password"
          label={messages.password}
          extra={messages.passwordHint}
          rules={REQUIRED}
        >
          <Input.Password autoComplete="new-password" />
        </Form.Item>
        <Button type="primary" htmlType="submit" loading={changePassword.isPending}>
          {messages.change}
        </Button>
      </Form>
    </Panel>
  );
}

export default function AccountPage() {
  const { name, role } = useUser();
  return (
    <>
      <PageHeader description={`${name} · ${useMessages().roles[role]}`} />
      <div className="columns" style={{ alignItems: 'start' }}>
        <PasswordPanel />
        <TokensPanel />
      </div>
    </>
  );
}
