import { Button, Form, Input } from 'antd';
import { useSearchParams } from 'react-router';
import { useAction } from '../../components/api.ts';
import { Brand, PreferenceToggles } from '../../components/brand.tsx';
import { REQUIRED } from '../../components/form-fields.tsx';
import { useMessages } from './messages.ts';
import './sign-in.css';

/** Creates the first admin if `token` from the setup link is given, and otherwise signs in. */
function CredentialsForm({ token }: { token?: string }) {
  const messages = useMessages();
  const [form] = Form.useForm<{ name: string; password: string }>();
  const signIn = useAction('POST /api/session', { form });
  const setUp = useAction('POST /api/setup', { form });
  return (
    <Form
      form={form}
      layout="vertical"
      size="large"
      onFinish={(body) =>
        token ? setUp.mutate({ body: { ...body, token } }) : signIn.mutate({ body })
      }
    >
      <Form.Item name="name" label={messages.username} rules={REQUIRED}>
        <Input autoFocus autoComplete="username" autoCapitalize="none" />
      </Form.Item>
      <Form.Item
        name="password"
        label={messages.password}
        extra={token && messages.passwordHint}
        rules={REQUIRED}
      >
        <Input.Password autoComplete={token ? 'new-password' : 'current-password'} />
      </Form.Item>
      <Button block type="primary" htmlType="submit" loading={signIn.isPending || setUp.isPending}>
        {token ? messages.create : messages.signIn}
      </Button>
    </Form>
  );
}

export default function SignInPage({ needsSetup }: { needsSetup: boolean }) {
  const messages = useMessages();
  const token = useSearchParams()[0].get('token');
  return (
    <main className="sign-in stack">
      <div className="heading">
        <Brand />
        <div className="row">
          <PreferenceToggles />
        </div>
      </div>
      <div className="panel stack">
        <h1>{needsSetup ? messages.setup : messages.signIn}</h1>
        {needsSetup && <p className="muted">{token ? messages.setupHint : messages.needsLink}</p>}
        {needsSetup ? token && <CredentialsForm token={token} /> : <CredentialsForm />}
      </div>
      {!needsSetup && <p className="muted small">{messages.forgotPassword}</p>}
    </main>
  );
}
