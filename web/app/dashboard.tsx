import { LogoutOutlined, MenuOutlined, UserOutlined } from '@ant-design/icons';
import { Alert, Button } from 'antd';
import { Component, lazy, type ReactNode, Suspense, useEffect, useState } from 'react';
import { Link, Navigate, NavLink, Route, Routes, useLocation } from 'react-router';
import { hasRole } from '../../common/roles.ts';
import { useAction, useApi } from '../components/api.ts';
import { Brand, PreferenceToggles } from '../components/brand.tsx';
import { PageTitleContext, UserContext, useHasRole, useUser } from '../components/context.ts';
import { IconButton } from '../components/controls.tsx';
import { useBuildLink } from '../components/filters.ts';
import { EmptyState, ErrorState, LoadingState, QueryBoundary } from '../components/layout.tsx';
import { useLanguage } from '../components/messages.ts';
import { useLiveRefresh } from './live-refresh.ts';
import { useMessages } from './messages.ts';
import { HOME_PATH, PAGE_GROUPS, PAGES, type Page } from './pages.ts';
import { TopicProvider } from './topic-provider.tsx';
import './app.css';

function MenuGroup({ group }: { group: (typeof PAGE_GROUPS)[number] }) {
  const messages = useMessages();
  const language = useLanguage();
  const user = useUser();
  const buildLink = useBuildLink();
  const pages = PAGES.filter((page) => page.group === group && hasRole(user, page.role));
  if (!pages.some(({ icon }) => icon)) return null;
  return (
    <div>
      <div className="menu-group">{messages.group[group]}</div>
      {pages.map(
        ({ path, title, icon: Icon }) =>
          Icon && (
            <NavLink
              key={path}
              className="menu-item"
              to={group === 'analysis' ? buildLink(path) : path}
            >
              <span aria-hidden>
                <Icon />
              </span>
              {title[language]}
            </NavLink>
          ),
      )}
    </div>
  );
}

/** On a narrow screen it is a collapsible bar above the page. */
function Sidebar() {
  const messages = useMessages();
  const user = useUser();
  const { key } = useLocation();
  const [openLocationKey, setOpenLocationKey] = useState<string>();
  const isOpen = openLocationKey === key;
  // A full page load clears this user's data from memory.
  const signOut = useAction('DELETE /api/session', { onSuccess: () => location.assign('/') });
  return (
    <header className="sidebar" data-open={isOpen}>
      <div className="sidebar-top">
        <Link to="/">
          <Brand />
        </Link>
        <Button
          className="menu-toggle"
          type="text"
          icon={<MenuOutlined />}
          aria-label={messages.menu}
          aria-expanded={isOpen}
          onClick={() => setOpenLocationKey(isOpen ? undefined : key)}
        />
      </div>
      <nav aria-label={messages.menu}>
        {PAGE_GROUPS.map((group) => (
          <MenuGroup key={group} group={group} />
        ))}
      </nav>
      <div className="sidebar-footer">
        <NavLink className="menu-item" to="/account">
          <UserOutlined aria-hidden />
          <span className="user-name">{user.name}</span>
        </NavLink>
        <div className="row">
          <PreferenceToggles />
          <IconButton
            icon={<LogoutOutlined />}
            title={messages.signOut}
            onClick={() => signOut.mutate({})}
          />
        </div>
      </div>
    </header>
  );
}

class ErrorBoundary extends Component<{ fallback: ReactNode; children: ReactNode }> {
  override state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  override render = () => (this.state.failed ? this.props.fallback : this.props.children);
}

function PageView({ page: { role, title, group, component: Content } }: { page: Page }) {
  const messages = useMessages();
  const language = useLanguage();
  const isAllowed = useHasRole(role);
  useEffect(() => {
    document.title = `${title[language]} · ${messages.product}`;
  }, [title, language, messages]);
  useEffect(() => void scrollTo(0, 0), []);

  if (!isAllowed)
    return <EmptyState title={messages.forbidden(messages.roles[role])} hint={messages.askAdmin} />;
  const content = (
    <PageTitleContext value={title[language]}>
      <Content />
    </PageTitleContext>
  );
  return (
    <ErrorBoundary
      fallback={<ErrorState text={messages.pageCrashed} onRetry={() => location.reload()} />}
    >
      <Suspense fallback={<LoadingState />}>
        {group === 'analysis' ? <TopicProvider>{content}</TopicProvider> : content}
      </Suspense>
    </ErrorBoundary>
  );
}

function AppLayout() {
  const messages = useMessages();
  const isOffline = useLiveRefresh();
  const { search } = useLocation();
  const notFound = (
    <EmptyState title={messages.notFound}>
      <Button href="/">{messages.home}</Button>
    </EmptyState>
  );
  return (
    <div className="app-layout">
      <a className="skip" href="#content">
        {messages.skip}
      </a>
      <Sidebar />
      <main id="content" className="stack">
        {isOffline && <Alert type="error" showIcon title={messages.offline} />}
        <Routes>
          <Route path="/" element={<Navigate replace to={HOME_PATH + search} />} />
          <Route path="/setup" element={<Navigate replace to={HOME_PATH} />} />
          {PAGES.map((page) => (
            <Route
              key={page.path}
              path={page.path}
              element={<PageView key={page.path} page={page} />}
            />
          ))}
          <Route path="*" element={notFound} />
        </Routes>
      </main>
    </div>
  );
}

const SignInPage = lazy(() => import('../pages/sign-in/sign-in-page.tsx'));

/** The sign-in form renders at the current URL, so a shared link still works after signing in. */
export function Dashboard() {
  return (
    <QueryBoundary query={useApi('GET /api/session')}>
      {({ user, needsSetup }) =>
        user ? (
          <UserContext value={user}>
            <AppLayout />
          </UserContext>
        ) : (
          <Suspense>
            <SignInPage needsSetup={needsSetup} />
          </Suspense>
        )
      }
    </QueryBoundary>
  );
}
