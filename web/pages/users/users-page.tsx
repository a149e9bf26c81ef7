import { Button, Form, Input, Modal, Radio, type TableColumnsType } from 'antd';
import { useState } from 'react';
import { ROLES, type User } from '../../../common/roles.ts';
import type { RequestBody, ResponseBody } from '../../../server/app/api-types.ts';
import { useAction, useApi } from '../../components/api.ts';
import { useUser } from '../../components/context.ts';
import { DataTable } from '../../components/data-table.tsx';
import { REQUIRED } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { PageHeader, QueryPanel } from '../../components/layout.tsx';
import { useMessages } from './messages.ts';

type Values = RequestBody<'POST /api/users'>;

/** Creates a user, or updates `user` if it is defined. */
function UserDialog({ user, onClose }: { user?: User; onClose(): void }) {
  const messages = useMessages();
  const [form] = Form.useForm<Values>();
  const options = { form, successMessage: messages.saved, onSuccess: onClose };
  const create = useAction('POST /api/users', options);
  const update = useAction('PATCH /api/users/:id', options);

  function saveUser(body: Values) {
    if (!user) return create.mutate({ body });
    update.mutate({
      params: { id: user.id },
      body: { role: body.role, password: body.password || undefined },
    });
  }

  const roleOptions = ROLES.map((role) => ({
    value: role,
    label: (
      <>
        {messages.roles[role]} <span className="muted">· {messages.permissions[role]}</span>
      </>
    ),
  }));
  return (
    <Modal
      open
      title={user ? messages.editing(user.name) : messages.add}
      footer={null}
      onCancel={onClose}
    >
      <Form
        form={form}
        layout="vertical"
        initialValues={{ role: user?.role ?? 'analyst' }}
        onFinish={saveUser}
      >
        {!user && (
          <Form.Item name="name" label={messages.username} rules={REQUIRED}>
            <Input autoComplete="off" autoCapitalize="none" />
          </Form.Item>
        )}
        <Form.Item name="role" label={messages.role}>
          <Radio.Group vertical aria-label={messages.role} options={roleOptions} />
        </Form.Item>
        <Form.Item
          name="password"
          label={user ? messages.newPassword : messages.password}
          extra={user ? messages.newPasswordHint : messages.passwordHint}
          rules={[{ required: !user }]}
        >
          <Input.Password autoComplete="new-password" />
        </Form.Item>
        <div className="row">
          <Button type="primary" htmlType="submit" loading={create.isPending || update.isPending}>
            {messages.save}
          </Button>
          <Button onClick={onClose}>{messages.cancel}</Button>
        </div>
      </Form>
    </Modal>
  );
}

type Row = ResponseBody<'GET /api/users'>[number];

export default function UsersPage() {
  const messages = useMessages();
  const format = useFormatter();
  const currentUser = useUser();
  const remove = useAction('DELETE /api/users/:id');
  const [editing, setEditing] = useState<{ user?: Row }>();

  const confirmDelete = ({ id, name }: Row) =>
    remove.confirm(
      { title: messages.confirmDelete(name), content: messages.deleteHint },
      { params: { id } },
    );
  const columns: TableColumnsType<Row> = [
    {
      title: messages.username,
      render: (_, { id, name }) => (
        <>
          {name} {id === currentUser.id && <span className="tag">{messages.you}</span>}
        </>
      ),
    },
    { title: messages.role, render: (_, { role }) => messages.roles[role] },
    { title: messages.created, render: (_, { createdAt }) => format.date(createdAt) },
  ];
  const renderActions = (user: Row) => (
    <>
      <Button type="link" size="small" onClick={() => setEditing({ user })}>
        {messages.edit}
      </Button>
      <Button
        type="link"
        size="small"
        danger
        disabled={user.id === currentUser.id}
        onClick={() => confirmDelete(user)}
      >
        {messages.delete}
      </Button>
    </>
  );

  return (
    <>
      <PageHeader
        description={messages.description}
        actions={
          <Button type="primary" onClick={() => setEditing({})}>
            {messages.add}
          </Button>
        }
      />
      <QueryPanel query={useApi('GET /api/users')}>
        {(users) => <DataTable columns={columns} renderActions={renderActions} rows={users} />}
      </QueryPanel>
      {editing && <UserDialog user={editing.user} onClose={() => setEditing(undefined)} />}
    </>
  );
}
