import {
  ApiOutlined,
  AppstoreOutlined,
  BellOutlined,
  BranchesOutlined,
  BulbOutlined,
  CheckSquareOutlined,
  CodeOutlined,
  ControlOutlined,
  DatabaseOutlined,
  ExperimentOutlined,
  FireOutlined,
  HistoryOutlined,
  ImportOutlined,
  LineChartOutlined,
  SearchOutlined,
  SendOutlined,
  SwapOutlined,
  TagsOutlined,
  TeamOutlined,
} from '@ant-design/icons';
import { type ComponentType, lazy } from 'react';
import type { LocalizedMessage } from '../../common/errors.ts';
import type { Role } from '../../common/roles.ts';

export const HOME_PATH = '/overview';
export const PAGE_GROUPS = ['analysis', 'operating', 'admin'] as const;

export interface Page {
  path: string;
  role: Role;
  title: LocalizedMessage;
  /** An `analysis` page renders only once a topic exists, and can call `useTopic`. */
  group?: (typeof PAGE_GROUPS)[number];
  /** A page without an icon is not in the menu. */
  icon?: ComponentType;
  component: ComponentType;
}

type PageEntry = Omit<Page, 'role'> & Partial<Page>;

const definePages = (defaults: Pick<Page, 'group' | 'role'>, entries: PageEntry[]): Page[] =>
  entries.map((entry) => ({ ...defaults, ...entry }));

/** In menu order. */
export const PAGES = [
  ...definePages({ group: 'analysis', role: 'analyst' }, [
    {
      path: '/overview',
      title: { en: 'Overview', zh: '总览' },
      icon: AppstoreOutlined,
      component: lazy(() => import('../pages/overview/overview-page.tsx')),
    },
    {
      path: '/trend',
      title: { en: 'Trend', zh: '立场趋势' },
      icon: LineChartOutlined,
      component: lazy(() => import('../pages/trend/trend-page.tsx')),
    },
    {
      path: '/posts',
      title: { en: 'Posts', zh: '帖子' },
      icon: SearchOutlined,
      component: lazy(() => import('../pages/posts/posts-page.tsx')),
    },
    {
      path: '/why',
      title: { en: 'Why it moved', zh: '变化原因' },
      icon: BulbOutlined,
      component: lazy(() => import('../pages/change-analysis/change-analysis-page.tsx')),
    },
    {
      path: '/hot',
      title: { en: 'Hot posts', zh: '热帖' },
      icon: FireOutlined,
      component: lazy(() => import('../pages/hot/hot-page.tsx')),
    },
    {
      path: '/compare',
      title: { en: 'Compare', zh: '对比' },
      icon: SwapOutlined,
      component: lazy(() => import('../pages/compare/compare-page.tsx')),
    },
    {
      path: '/dynamics',
      title: { en: 'Group dynamics', zh: '群体演化' },
      icon: BranchesOutlined,
      component: lazy(() => import('../pages/dynamics/dynamics-page.tsx')),
    },
    {
      path: '/audience',
      title: { en: 'Audience', zh: '人群画像' },
      icon: TeamOutlined,
      component: lazy(() => import('../pages/audience/audience-page.tsx')),
    },
    {
      path: '/review',
      title: { en: 'Review', zh: '人工复核' },
      icon: CheckSquareOutlined,
      component: lazy(() => import('../pages/review/review-page.tsx')),
    },
    {
      path: '/alerts',
      title: { en: 'Alerts', zh: '预警' },
      icon: BellOutlined,
      component: lazy(() => import('../pages/alerts/alerts-page.tsx')),
    },
    {
      path: '/author',
      title: { en: 'Author profile', zh: '作者画像' },
      component: lazy(() => import('../pages/author/author-page.tsx')),
    },
  ]),
  ...definePages({ group: 'operating', role: 'operator' }, [
    {
      path: '/console',
      title: { en: 'Console', zh: '控制台' },
      icon: ControlOutlined,
      component: lazy(() => import('../pages/console/console-page.tsx')),
    },
    {
      path: '/sources',
      title: { en: 'Sources', zh: '数据源' },
      icon: ApiOutlined,
      component: lazy(() => import('../pages/sources/sources-page.tsx')),
    },
    {
      path: '/import',
      title: { en: 'Import', zh: '导入' },
      icon: ImportOutlined,
      component: lazy(() => import('../pages/imports/import-page.tsx')),
    },
    {
      path: '/reference',
      role: 'analyst',
      title: { en: 'API', zh: 'API 参考' },
      icon: CodeOutlined,
      component: lazy(() => import('../pages/api-reference/reference-page.tsx')),
    },
  ]),
  ...definePages({ group: 'admin', role: 'admin' }, [
    {
      path: '/topics',
      title: { en: 'Topics', zh: '话题管理' },
      icon: TagsOutlined,
      component: lazy(() => import('../pages/topics/topics-page.tsx')),
    },
    {
      path: '/channels',
      title: { en: 'Channels', zh: '通知渠道' },
      icon: SendOutlined,
      component: lazy(() => import('../pages/channels/channels-page.tsx')),
    },
    {
      path: '/audience-model',
      title: { en: 'Audience model', zh: '画像模型' },
      icon: ExperimentOutlined,
      component: lazy(() => import('../pages/audience/training-page.tsx')),
    },
    {
      path: '/users',
      title: { en: 'Users', zh: '用户管理' },
      icon: TeamOutlined,
      component: lazy(() => import('../pages/users/users-page.tsx')),
    },
    {
      path: '/data',
      title: { en: 'Privacy and backup', zh: '隐私与备份' },
      icon: DatabaseOutlined,
      component: lazy(() => import('../pages/privacy/privacy-page.tsx')),
    },
    {
      path: '/audit',
      title: { en: 'Audit log', zh: '审计日志' },
      icon: HistoryOutlined,
      component: lazy(() => import('../pages/audit/audit-page.tsx')),
    },
    {
      path: '/topics/new',
      title: { en: 'New topic', zh: '新建话题' },
      component: lazy(() => import('../pages/topics/edit-page.tsx')),
    },
    {
      path: '/topics/:id',
      title: { en: 'Edit topic', zh: '编辑话题' },
      component: lazy(() => import('../pages/topics/edit-page.tsx')),
    },
  ]),
  ...definePages({ role: 'analyst' }, [
    {
      path: '/account',
      title: { en: 'Your account', zh: '我的账号' },
      component: lazy(() => import('../pages/account/account-page.tsx')),
    },
  ]),
];
