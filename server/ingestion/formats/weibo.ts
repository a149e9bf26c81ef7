import { CHINA_ZONE, type Fields, type Format } from './format.ts';

const CHINESE_COUNTS: Fields = { likes: '点赞数', reposts: '转发数', comments: '评论数' };
const SITE_COUNTS: Fields = {
  likes: 'attitudes_count',
  reposts: 'reposts_count',
  comments: 'comments_count',
};
/** These tools write one file per user, named by the user's id. */
const AUTHOR_IN_FILE_NAME = { fileName: /^(\d{5,})\b/ };

function defineProfileFields(user: string): Fields {
  return {
    author: `${user}._id`,
    authorName: `${user}.nick_name`,
    verified: `${user}.verified`,
    followers: `${user}.followers_count`,
    gender: `${user}.gender`,
    region: 'ip_location',
    collectedAt: 'crawl_time',
  };
}

function defineFormat(name: string, signature: string, fields: Fields, kind?: string): Format {
  const columns = ['keyword', '话题', 'topics', '发布工具', '工具', 'source', 'publish_tool'];
  return { name, signature, platform: 'weibo', kind, zone: CHINA_ZONE, fields, columns };
}

export const WEIBO_FORMATS: Format[] = [
  defineFormat('weibo-search', 'id bid 微博正文 发布时间', {
    ...CHINESE_COUNTS,
    id: ['id', 'bid'],
    text: '微博正文',
    mentions: '艾特用户',
    postedAt: '发布时间',
    author: 'user_id',
    authorName: '用户昵称',
    repostOf: 'retweet_id',
    region: 'ip',
    verified: 'user_authentication',
  }),
  defineFormat('weibo-search', 'id text created_at attitudes_count retweet_id', {
    ...SITE_COUNTS,
    id: ['id', 'bid'],
    text: 'text',
    mentions: 'at_users',
    postedAt: 'created_at',
    author: 'user_id',
    authorName: 'screen_name',
    repostOf: 'retweet_id',
    region: 'ip',
    verified: 'user_authentication',
  }),
  defineFormat('weibo-crawler', 'id bid 正文 日期|完整日期', {
    ...CHINESE_COUNTS,
    id: ['id', 'bid'],
    text: '正文',
    postedAt: ['完整日期', '日期'],
    author: ['用户id', AUTHOR_IN_FILE_NAME],
    repostOf: ['源微博id', '源微博bid'],
    original: '源微博正文',
    isOriginal: '是否原创',
  }),
  defineFormat('weibo-crawler', 'id text created_at attitudes_count', {
    ...SITE_COUNTS,
    id: ['id', 'bid'],
    text: 'text',
    postedAt: ['full_created_at', 'created_at'],
    author: ['user_id', 'user.id'],
    authorName: ['screen_name', 'user.screen_name'],
    repostOf: 'retweet.id',
    original: 'retweet.text',
    verified: 'user.verified',
    followers: 'user.followers_count',
    gender: 'user.gender',
  }),
  defineFormat('weiboSpider', '微博id 微博正文 发布时间', {
    ...CHINESE_COUNTS,
    id: '微博id',
    text: '微博正文',
    postedAt: '发布时间',
    author: ['用户id', 'user_id', AUTHOR_IN_FILE_NAME],
    authorName: '用户昵称',
    isOriginal: '是否为原创微博',
  }),
  defineFormat('weiboSpider', 'id content publish_time up_num', {
    id: 'id',
    text: 'content',
    postedAt: 'publish_time',
    author: ['user_id', 'user.id'],
    authorName: 'user.nickname',
    likes: 'up_num',
    reposts: 'retweet_num',
    comments: 'comment_num',
    isOriginal: 'original',
    followers: 'user.followers',
    gender: 'user.gender',
  }),
  defineFormat(
    'WeiboSpider',
    '_id content created_at comment_user|comment_user_id',
    {
      ...defineProfileFields('comment_user'),
      id: '_id',
      text: 'content',
      postedAt: 'created_at',
      author: ['comment_user._id', 'comment_user_id'],
      likes: ['like_counts', 'like_num'],
      replyTo: 'reply_comment._id',
      commentOn: 'weibo_id',
    },
    'comment',
  ),
  defineFormat(
    'WeiboSpider',
    '_id content created_at mblogid|attitudes_count|repost_num|weibo_id',
    {
      ...defineProfileFields('user'),
      // Until late 2022, `_id` had the author's id as a prefix.
      id: [{ path: '_id', match: /([^_]+)$/ }, 'mblogid'],
      text: 'content',
      postedAt: 'created_at',
      author: ['user._id', 'user_id'],
      likes: ['attitudes_count', 'like_num'],
      reposts: ['reposts_count', 'repost_num'],
      comments: ['comments_count', 'comment_num'],
      repostOf: ['retweet_id', 'weibo_id', { path: 'origin_weibo', match: /(\w+)(?:[?#].*)?$/ }],
      isRepost: 'is_retweet',
      url: ['url', 'weibo_url'],
    },
  ),
];
