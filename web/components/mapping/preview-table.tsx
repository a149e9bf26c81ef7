import { Alert, Table, type TableColumnsType } from 'antd';
import type { Preview } from '../../../server/ingestion/mapping/preview.ts';
import { useFormatter } from '../formatter.ts';
import { useLanguage } from '../messages.ts';
import { useMappingMessages } from './messages.ts';
import './mapping.css';

/** True if neither a known format nor the mapping gives the text and time columns. */
export const lacksRequiredColumns = ({ headings, format, mapping }: Preview) =>
  headings.length > 0 && !format && !(mapping.text && mapping.postedAt);

type Post = Preview['posts'][number];

/** Shows the first posts as they would be stored, and the reasons for rejected rows. */
export function PreviewTable({ preview }: { preview: Preview }) {
  const messages = useMappingMessages();
  const language = useLanguage();
  const format = useFormatter(preview.timeZone);
  const { posts, problems, rejected } = preview;
  const hasField = (field: keyof Post) => posts.some((post) => post[field] !== undefined);
  const columns: TableColumnsType<Post> = [
    { title: messages.field.text, render: (post: Post) => <PostText post={post} /> },
    { title: messages.timeInZone(preview.timeZone), render: format.postedAt },
    ...(['author', 'region'] as const)
      .filter(hasField)
      .map((field) => ({ title: messages.field[field], dataIndex: field })),
    ...(['likes', 'reposts', 'comments'] as const).filter(hasField).map((field) => ({
      title: messages.field[field],
      dataIndex: field,
      align: 'right' as const,
      render: (count?: number) => count !== undefined && format.number(count),
    })),
    ...(['id', 'replyTo'] as const)
      .filter(hasField)
      .map((field) => ({ title: messages.field[field], dataIndex: field, className: 'muted' })),
  ];
  return (
    <div className="stack">
      {rejected > 0 && (
        <Alert
          type={posts.length ? 'warning' : 'error'}
          showIcon
          title={messages.wouldReject(format.number(rejected))}
          description={[...new Set(problems.map((problem) => problem[language]))].map((text) => (
            <p key={text}>{text}</p>
          ))}
        />
      )}
      {posts.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
        <section className="preview" tabIndex={0} aria-label={messages.preview}>
          <Table
            size="small"
            pagination={false}
            columns={columns}
            dataSource={posts.map((post, key) => ({ ...post, key }))}
          />
        </section>
      )}
    </div>
  );
}

function PostText({ post }: { post: Post }) {
  const messages = useMappingMessages();

  return (
    <>
      <div className="preview-text">{post.text}</div>
      {!post.words && <span className="tag">{messages.statuses.empty}</span>}
      {post.words && post.words !== post.text && (
        <div className="preview-text muted small">
          {messages.scoringText} {post.words}
        </div>
      )}
    </>
  );
}
