import { defineMessages } from '../../components/messages.ts';

export const useMessages = defineMessages({
  en: {
    orders: {
      newest: 'Newest first',
      oldest: 'Oldest first',
      engagement: 'Most engagement',
      confident: 'Most confident',
      unsure: 'Least confident',
    },
  },
  zh: {
    orders: {
      newest: '最新优先',
      oldest: '最早优先',
      engagement: '互动最多',
      confident: '置信度最高',
      unsure: '置信度最低',
    },
  },
});
