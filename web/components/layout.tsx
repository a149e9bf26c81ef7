import { InboxOutlined, WarningOutlined } from '@ant-design/icons';
import type { UseQueryResult } from '@tanstack/react-query';
import { Button, Skeleton } from 'antd';
import { type ComponentProps, type ReactNode, use } from 'react';
import { useErrorText } from './api.ts';
import { PageTitleContext } from './context.ts';
import { useCommonMessages } from './messages.ts';
import type { Palette } from './palette.ts';

interface HeadingProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

function Heading({ title, description, actions, small }: HeadingProps & { small?: boolean }) {
  return (
    <header className="heading">
      <div>
        {small ? <h2>{title}</h2> : <h1>{title}</h1>}
        {description && <div className={small ? 'muted small' : 'muted'}>{description}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </header>
  );
}

/** `title` defaults to the page's title in app/pages.ts. */
export function PageHeader({ title, ...props }: HeadingProps) {
  return <Heading title={title ?? use(PageTitleContext)} {...props} />;
}

type PanelProps = HeadingProps & Omit<ComponentProps<'section'>, 'title'>;

export function Panel({ title, description, actions, children, className, ...rest }: PanelProps) {
  return (
    <section className={`panel ${className ?? ''}`} {...rest}>
      {title && <Heading small {...{ title, description, actions }} />}
      {children}
    </section>
  );
}

interface EmptyStateProps {
  title: ReactNode;
  /** Tells the user what to do next. */
  hint?: ReactNode;
  icon?: ReactNode;
  /** Action buttons. */
  children?: ReactNode;
}

export function EmptyState({ title, hint, icon = <InboxOutlined />, children }: EmptyStateProps) {
  return (
    <div className="state">
      <span className="state-icon" aria-hidden>
        {icon}
      </span>
      <strong>{title}</strong>
      {hint && <p className="muted">{hint}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  );
}

export function ErrorState({ text, onRetry }: { text: string; onRetry(): void }) {
  const messages = useCommonMessages();
  return (
    <div role="alert">
      <EmptyState icon={<WarningOutlined />} title={messages.loadFailed} hint={text}>
        <Button onClick={onRetry}>{messages.tryAgain}</Button>
      </EmptyState>
    </div>
  );
}

export function LoadingState() {
  return (
    <div className="loading" role="status" aria-busy aria-label={useCommonMessages().loading}>
      <Skeleton active title={false} paragraph={{ rows: 4 }} />
    </div>
  );
}

interface QueryBoundaryProps<Data> {
  query: UseQueryResult<Data>;
  /** Defaults to a test for an empty array. */
  isEmpty?(data: Data): boolean;
  /** Rendered when `isEmpty` is true. If undefined, `children` receives empty data too. */
  empty?: ReactNode;
  children(data: Data): ReactNode;
}

const isEmptyList = (data: unknown) => Array.isArray(data) && data.length === 0;

/** Renders the loading, error or empty state of `query`, or else `children` with its data. */
export function QueryBoundary<Data>({
  query,
  isEmpty = isEmptyList,
  empty,
  children,
}: QueryBoundaryProps<Data>) {
  const getErrorText = useErrorText();
  const { data, error, isPlaceholderData, refetch } = query;
  // After a failed refetch the previous data stays. `AppLayout` reports an unreachable server.
  if (data === undefined) {
    return error ? <ErrorState text={getErrorText(error)} onRetry={refetch} /> : <LoadingState />;
  }
  return (
    <div className="query-result" aria-busy={isPlaceholderData}>
      {empty && isEmpty(data) ? empty : children(data)}
    </div>
  );
}

/** `tone` names the palette colour of the dot. */
export function StateTag({ tone, text }: { tone: keyof Palette; text: string }) {
  return (
    <span className="tag">
      <span className="dot" style={{ background: `var(--${tone})` }} />
      {text}
    </span>
  );
}

type QueryPanelProps<Data> = Omit<PanelProps, 'children'> & QueryBoundaryProps<Data>;

/** A `Panel` whose content is a `QueryBoundary`. */
export function QueryPanel<Data>({
  query,
  isEmpty,
  empty,
  children,
  ...props
}: QueryPanelProps<Data>) {
  return (
    <Panel {...props}>
      <QueryBoundary {...{ query, isEmpty, empty }}>{children}</QueryBoundary>
    </Panel>
  );
}
