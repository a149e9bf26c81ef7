import { App, Button } from 'antd';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { STANCES, type Stance } from '../../../common/stances.ts';
import type { LabelKind } from '../../../server/analytics/review/schema.ts';
import { api, refreshQueries, useErrorText } from '../../components/api.ts';
import { useTopic } from '../../components/context.ts';
import { useFormatter } from '../../components/formatter.ts';
import { PostText } from '../../components/posts/post-list.tsx';
import { StanceDot, StanceTag } from '../../components/stance.tsx';
import { useMessages } from './messages.ts';

interface UnlabelledPost {
  id: number;
  text: string;
  parentText?: string | null;
  postedAt: string;
  dateOnly: boolean;
  stance?: Stance | null;
}

/** Advances through `queue` optimistically, and sends the label requests sequentially. */
export function useLabelling(kind: LabelKind, queue: UnlabelledPost[]) {
  const { id, target } = useTopic();
  const { message } = App.useApp();
  const getErrorText = useErrorText();
  const [history, setHistory] = useState<{ post: UnlabelledPost; stance?: Stance }[]>([]);
  const [requeued, setRequeued] = useState<UnlabelledPost[]>([]);
  const saveQueue = useRef(Promise.resolve());

  const isHandled = (post: UnlabelledPost) => history.some((entry) => entry.post.id === post.id);
  const post = [...requeued, ...queue].find((next) => !isHandled(next));
  const lastEntry = history.at(-1);

  function enqueueRequest(sendRequest: () => Promise<unknown>, onFailure?: () => void) {
    saveQueue.current = saveQueue.current.then(sendRequest).then(
      () => void refreshQueries({ cancelInFlight: false }),
      (error) => {
        message.error({ key: 'label', content: getErrorText(error), duration: 6 });
        onFailure?.();
      },
    );
  }

  function requeuePost(requeuedPost: UnlabelledPost) {
    setHistory((previous) => previous.filter((entry) => entry.post.id !== requeuedPost.id));
    setRequeued((previous) => [requeuedPost, ...previous]);
  }

  /** An undefined `stance` skips the post. */
  function labelPost(stance?: Stance) {
    if (!post) return;
    setHistory((previous) => [...previous, { post, stance }]);
    if (!stance) return;
    const input = { params: { id, postId: post.id }, body: { stance, kind, target } };
    enqueueRequest(
      () => api('PUT /api/topics/:id/labels/:postId', input),
      () => requeuePost(post),
    );
  }

  function undoLabel() {
    if (!lastEntry) return;
    requeuePost(lastEntry.post);
    const input = { params: { id, postId: lastEntry.post.id }, query: { kind } };
    if (lastEntry.stance) enqueueRequest(() => api('DELETE /api/topics/:id/labels/:postId', input));
  }

  return { kind, post, lastEntry, labelPost, undoLabel };
}
type Labelling = ReturnType<typeof useLabelling>;

const KEYBOARD_INPUT_SELECTOR = 'input:not([type=radio]), textarea, [role=dialog]';

function useKeyboardShortcuts({ kind, labelPost, undoLabel }: Labelling) {
  useEffect(() => {
    const actions: Record<string, (() => void) | undefined> = {
      ...Object.fromEntries(STANCES.map((stance, index) => [index + 1, () => labelPost(stance)])),
      u: undoLabel,
      s: kind === 'correction' ? () => labelPost() : undefined,
    };
    function handleKeyDown(event: KeyboardEvent) {
      // Key repeat would label posts that the analyst has not read.
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!(event.target as Element).closest(KEYBOARD_INPUT_SELECTOR))
        actions[event.key.toLowerCase()]?.();
    }
    document.addEventListener('keydown', handleKeyDown);
    return () => document.removeEventListener('keydown', handleKeyDown);
  });
}

const Key = ({ children }: { children: ReactNode }) => <kbd aria-hidden>{children}</kbd>;

/** Shows the current post, or else `children`. The buttons are above it, so they never move. */
export function LabelCard({ labelling, children }: { labelling: Labelling; children: ReactNode }) {
  const messages = useMessages();
  const format = useFormatter();
  const topic = useTopic();
  const { kind, post, lastEntry, labelPost, undoLabel } = labelling;
  useKeyboardShortcuts(labelling);
  return (
    <div className="stack">
      {post && <h3>{messages.question(topic.target)}</h3>}
      {post && (
        <div className="label-choices">
          {STANCES.map((stance, index) => (
            <Button
              key={stance}
              size="large"
              aria-keyshortcuts={`${index + 1}`}
              onClick={() => labelPost(stance)}
            >
              <StanceDot stance={stance} />
              {messages.stances[stance]}
              <Key>{index + 1}</Key>
            </Button>
          ))}
        </div>
      )}
      <div aria-live="polite">
        {post ? (
          <article key={post.id} className="stack label-post" data-testid="to-label">
            {post.parentText && (
              <blockquote className="muted small">
                {messages.inReplyTo}
                <PostText text={post.parentText} />
              </blockquote>
            )}
            <p className="post-text" dir="auto">
              {post.text}
            </p>
            <div className="row muted small">
              {format.postedAt(post)}
              {post.stance && (
                <span>
                  {messages.prediction} <StanceTag stance={post.stance} />
                </span>
              )}
            </div>
          </article>
        ) : (
          children
        )}
      </div>
      <div className="row">
        {kind === 'correction' && post && (
          <Button aria-keyshortcuts="S" onClick={() => labelPost()}>
            {messages.skip} <Key>S</Key>
          </Button>
        )}
        {lastEntry && (
          <>
            <Button aria-keyshortcuts="U" onClick={undoLabel}>
              {messages.undo} <Key>U</Key>
            </Button>
            {lastEntry.stance && <StanceTag stance={lastEntry.stance} />}
            <span className="muted small last-labelled">{lastEntry.post.text}</span>
          </>
        )}
      </div>
      {post && <p className="muted small">{messages.hints[kind]}</p>}
    </div>
  );
}
