import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    signIn: 'Sign in',
    forgotPassword: 'Forgot your password? An admin can set a new one.',
    setup: 'Create the first admin',
    setupHint: 'This account manages topics and users. You can add others later.',
    create: 'Create and sign in',
    passwordHint: 'At least 8 characters.',
    needsLink: 'To set up this server, open the one-time link that it printed when it started.',
  },
  zh: {
    signIn: '登录',
    forgotPassword: '忘记密码？请联系管理员重置。',
    setup: '创建首位管理员',
    setupHint: '此账号用于管理话题和用户，之后可以添加其他人。',
    create: '创建并登录',
    passwordHint: '至少 8 个字符。',
    needsLink: '请打开服务器启动时打印的一次性链接，完成初始设置。',
  },
});
