import { defineMessages } from '../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    group: { analysis: 'Analysis', operating: 'Data', admin: 'Administration' },
    menu: 'Menu',
    skip: 'Skip to the content',
    signOut: 'Sign out',
    home: 'Go to the start page',
    notFound: 'There is no such page',
    forbidden: (role: string) => `This page needs the ${role.toLowerCase()} role`,
    askAdmin: 'An admin can change your role.',
    pageCrashed: 'This page stopped working. If the server was just upgraded, reloading mends it.',
    welcome: 'See where opinion stands, and where it is heading',
    intro:
      'Bring posts that a collector has gathered. Each is scored as favor, neutral or against, on this server.',
    importHint: 'CSV, JSON, JSON Lines or xlsx. Common collectors are recognised as they are.',
    connect: 'Or connect MongoDB, Redis or a folder',
    sample: 'Try sample data',
    sampleHint:
      'Synthetic posts in English and Chinese, marked as such and scored by the real model.',
    createTopic: 'Create a topic',
    topicHint:
      'Your posts are in. A topic says which belong together, and what they are for or against.',
    waitForAdmin: 'There is no topic yet. Ask an admin to create one.',
  },
  zh: {
    group: { analysis: '分析', operating: '数据', admin: '管理' },
    menu: '菜单',
    skip: '跳到正文',
    signOut: '退出登录',
    home: '返回首页',
    notFound: '页面不存在',
    forbidden: (role) => `此页面需要${role}角色`,
    askAdmin: '管理员可以修改你的角色。',
    pageCrashed: '页面出错了。如果服务器刚刚升级，重新加载即可恢复。',
    welcome: '看清舆论的现状与走向',
    intro: '导入采集好的帖子，本服务器会逐条判断其立场：支持、中立或反对。',
    importHint: '支持 CSV、JSON、JSON Lines 和 xlsx，常见采集工具的格式可自动识别。',
    connect: '或连接 MongoDB、Redis、文件夹',
    sample: '试用示例数据',
    sampleHint: '中英文合成帖子，带有明确标记，由真实模型评分。',
    createTopic: '创建话题',
    topicHint: '帖子已导入。话题决定哪些帖子归为一类，以及支持或反对的对象。',
    waitForAdmin: '还没有话题，请联系管理员创建。',
  },
});
