import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    description: 'Each role can do all that the one before it can.',
    add: 'Add a user',
    editing: (name: string) => `Edit ${name}`,
    role: 'Role',
    permissions: {
      analyst: 'reads, reviews and exports',
      operator: 'also imports, connects sources and runs the console',
      admin: 'also manages topics, users and data',
    },
    passwordHint: 'At least 8 characters. They can change it once signed in.',
    newPassword: 'New password',
    newPasswordHint: 'Leave it empty to keep theirs. A new one signs them out everywhere.',
    you: 'You',
    confirmDelete: (name: string) => `Delete ${name}?`,
    deleteHint: 'They are signed out at once, and their API tokens stop working.',
  },
  zh: {
    description: '每个角色都拥有前一级角色的全部权限。',
    add: '添加用户',
    editing: (name) => `编辑 ${name}`,
    role: '角色',
    permissions: {
      analyst: '查看、复核和导出',
      operator: '还可导入、连接数据源和使用控制台',
      admin: '还可管理话题、用户和数据',
    },
    passwordHint: '至少 8 个字符，对方登录后可自行修改。',
    newPassword: '新密码',
    newPasswordHint: '留空则不修改。设置新密码后，对方在所有设备上都会退出登录。',
    you: '本人',
    confirmDelete: (name) => `删除 ${name}？`,
    deleteHint: '该用户会立即退出登录，其 API 令牌也将失效。',
  },
});
