import { CHINA_ZONE, type Fields, type Format } from './format.ts';

const AUTHOR = 'creator_hash|user_id|user_link|nickname|user_nickname';

/** Newer files have `creator_hash` and a masked name; older ones have the id, region and gender. */
const SHARED: Fields = {
  authorDigest: 'creator_hash',
  author: ['user_id', 'user_link'],
  authorName: ['nickname', 'user_nickname', 'user_name'],
  region: 'ip_location',
  gender: ['gender', 'sex'],
  collectedAt: 'last_modify_ts',
};

const COMMENT: Fields = {
  id: 'comment_id',
  text: 'content',
  postedAt: ['create_time', 'publish_time'],
  likes: ['like_count', 'comment_like_count'],
  comments: 'sub_comment_count',
  replyTo: 'parent_comment_id',
};

/** `create_time` was eight hours late on Weibo until July 2026. */
const WEIBO_TIME: Fields = { postedAt: ['create_date_time', 'create_time'] };

function defineFormat(platform: string, signature: string, fields: Fields): Format {
  return {
    name: `MediaCrawler (${platform})`,
    signature,
    platform,
    defaultZone: CHINA_ZONE,
    fields: { ...SHARED, ...fields },
    columns: ['source_keyword', 'tieba_name', 'question_id', 'note_id', 'aweme_id', 'video_id'],
  };
}

function defineComments(platform: string, commentOn: string, signature: string, overrides = {}) {
  const fields: Fields = { ...COMMENT, commentOn, ...overrides };
  const format = defineFormat(platform, `comment_id content ${commentOn} ${signature}`, fields);
  return { ...format, kind: 'comment' };
}

const BILIBILI_DYNAMIC = defineFormat('bilibili', 'dynamic_id text pub_ts', {
  id: 'dynamic_id',
  text: 'text',
  postedAt: 'pub_ts',
  likes: 'total_liked',
  reposts: 'total_forwards',
  comments: 'total_comments',
});

/** No record names its platform, so the order matters: more specific signatures come first. */
export const MEDIACRAWLER_FORMATS: Format[] = [
  defineComments('weibo', 'note_id', 'create_date_time|comment_like_count', WEIBO_TIME),
  defineComments('tieba', 'note_id', `publish_time ${AUTHOR}`),
  defineComments('xhs', 'note_id', `create_time ${AUTHOR}`),
  defineComments('douyin', 'aweme_id', 'create_time'),
  defineComments('bilibili', 'video_id', 'create_time parent_comment_id|like_count'),
  defineComments('kuaishou', 'video_id', `create_time ${AUTHOR}`),
  defineComments('zhihu', 'content_id', 'publish_time', { postKind: 'content_type' }),
  defineFormat('weibo', 'note_id content create_date_time|shared_count', {
    id: 'note_id',
    text: 'content',
    ...WEIBO_TIME,
    likes: 'liked_count',
    reposts: 'shared_count',
    comments: 'comments_count',
    url: 'note_url',
  }),
  defineFormat('tieba', 'note_id title|desc publish_time', {
    id: 'note_id',
    title: 'title',
    text: 'desc',
    postedAt: 'publish_time',
    comments: 'total_replay_num',
    url: 'note_url',
  }),
  defineFormat('xhs', 'note_id title|desc time', {
    id: 'note_id',
    title: 'title',
    text: 'desc',
    postedAt: 'time',
    likes: 'liked_count',
    reposts: 'share_count',
    comments: 'comment_count',
    // The query string contains the collector's access token.
    url: { path: 'note_url', match: /^([^?]+)/ },
  }),
  defineFormat('douyin', 'aweme_id title|desc create_time', {
    id: 'aweme_id',
    text: ['desc', 'title'],
    postedAt: 'create_time',
    likes: 'liked_count',
    reposts: 'share_count',
    comments: 'comment_count',
    url: 'aweme_url',
  }),
  defineFormat('kuaishou', 'video_id title|desc create_time viewd_count', {
    id: 'video_id',
    text: ['desc', 'title'],
    postedAt: 'create_time',
    likes: 'liked_count',
    url: 'video_url',
  }),
  defineFormat('bilibili', `video_id title|desc create_time ${AUTHOR}`, {
    id: 'video_id',
    title: 'title',
    text: 'desc',
    postedAt: 'create_time',
    likes: 'liked_count',
    reposts: 'video_share_count',
    comments: 'video_comment',
    url: 'video_url',
  }),
  { ...BILIBILI_DYNAMIC, kind: 'dynamic' },
  defineFormat('zhihu', 'content_id content_type created_time', {
    id: 'content_id',
    postKind: 'content_type',
    title: 'title',
    text: 'content_text',
    postedAt: 'created_time',
    likes: 'voteup_count',
    comments: 'comment_count',
    url: 'content_url',
  }),
];
