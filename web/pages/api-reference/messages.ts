import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    title: 'API reference',
    description: 'Create a token on your account page, and send it as',
    download: 'OpenAPI document',
    search: 'Search the API',
    none: 'No operation matches',
    noneHint: 'Try a part of a path, such as topics.',
    anyone: 'No sign-in',
    parameters: 'Parameters',
    body: 'Request',
    response: 'Answer',
    file: 'A file',
    noContent: '204, with no content',
  },
  zh: {
    title: 'API 参考',
    description: '在账号页面创建令牌，并在请求中带上',
    download: 'OpenAPI 文档',
    search: '搜索 API',
    none: '没有匹配的接口',
    noneHint: '试试路径的一部分，例如 topics。',
    anyone: '无需登录',
    parameters: '参数',
    body: '请求',
    response: '响应',
    file: '文件',
    noContent: '204，无内容',
  },
});
