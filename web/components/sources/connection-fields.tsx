import { Form, Input } from 'antd';
import { CheckboxField, NOT_BLANK } from '../form-fields.tsx';
import type { LiveSource } from './live-sources-panel.tsx';
import { useSourceMessages } from './messages.ts';

export type ConnectionKind = LiveSource['connection']['kind'];
type RequiredField = 'url' | 'database' | 'collection' | 'key' | 'path';

/** The required fields of each connection kind, with example values. */
const FIELD_EXAMPLES: Record<ConnectionKind, Partial<Record<RequiredField, string>>> = {
  mongodb: {
    url: 'mongodb://127.0.0.1:27017',
    database: 'media_crawler',
    collection: 'weibo_comments',
  },
  redis: { url: 'redis://127.0.0.1:6379/0', key: 'spider:items' },
  folder: { path: '/srv/collector/data' },
  http: {},
};

/** An empty `password` deletes the stored credentials, so it is sent only with `forgetLogin`. */
export function normalizePassword<Connection extends object>(
  connection: Connection,
  forgetLogin?: boolean,
): Connection {
  const enteredPassword = 'password' in connection && connection.password;
  return { ...connection, password: enteredPassword || (forgetLogin ? '' : undefined) };
}

interface Props {
  kind: ConnectionKind;
  hasLogin?: boolean;
  /** Overrides `FIELD_EXAMPLES`. */
  examples?: (typeof FIELD_EXAMPLES)[ConnectionKind];
}

/** Edits the `connection` and `forgetLogin` values of the enclosing form. */
export function ConnectionFields({ kind, hasLogin, examples }: Props) {
  const messages = useSourceMessages();
  const placeholder = hasLogin ? messages.loginStored : messages.optional;
  return (
    <>
      <div className="columns form-columns">
        {(
          Object.entries({ ...FIELD_EXAMPLES[kind], ...examples }) as [RequiredField, string][]
        ).map(([name, example]) => (
          <Form.Item
            key={name}
            name={['connection', name]}
            label={messages[name]}
            rules={NOT_BLANK}
          >
            <Input placeholder={example} spellCheck={false} autoComplete="off" />
          </Form.Item>
        ))}
      </div>
      {FIELD_EXAMPLES[kind].url && (
        <div className="columns form-columns">
          <Form.Item name={['connection', 'username']} label={messages.username}>
            <Input placeholder={placeholder} spellCheck={false} autoComplete="off" />
          </Form.Item>
          <Form.Item name={['connection', 'password']} label={messages.password}>
            {/* "new-password" stops browsers from autofilling the user's dashboard password. */}
            <Input.Password placeholder={placeholder} autoComplete="new-password" />
          </Form.Item>
        </div>
      )}
      {hasLogin && <CheckboxField name="forgetLogin" label={messages.forgetLogin} />}
    </>
  );
}
