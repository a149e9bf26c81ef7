import { CHINA_ZONE, type Fields, type Format, splitHeadings } from './format.ts';

const ENGLISH_TEXT = splitHeadings(
  'full_text text content body post_text tweet_text comment_text review_text review_body',
  'comment_content post_content message tweet review comment post',
);
const CHINESE_TEXT = splitHeadings(
  '正文 内容 文本 评论内容 微博正文 微博内容 帖子内容 评价内容 留言内容 回复内容 发布内容 文本内容 博文内容',
  '笔记内容 弹幕内容 博文 短评 评论 评价 留言 弹幕 內容 內文 評論內容',
);
const NAMES = splitHeadings(
  'screen_name username author_name nickname user.screen_name user.username user.name author.name',
  '用户昵称 用户名 用户名称 昵称 作者昵称 评论者昵称 博主昵称 暱稱',
);

const FIELDS: Fields = {
  // A comment's own id takes precedence over the id of its post.
  id: splitHeadings(
    'id_str id comment_id review_id tweet_id status_id post_id message_id mid',
    '评论id 微博id 帖子id 编号 序号 _id',
  ),
  platform: splitHeadings('platform 平台 来源平台'),
  title: splitHeadings('title 标题 標題'),
  text: [...ENGLISH_TEXT, ...CHINESE_TEXT],
  target: splitHeadings('target 目标 对象 立场目标'),
  postedAt: splitHeadings(
    'posted_at created_at published_at publish_time publish_date published create_time created_time',
    'post_time post_date comment_time comment_date review_time review_date tweet_created pub_time',
    'pub_date date_posted date_created created_date creation_date created_utc created posted',
    'datetime timestamp date time',
    '发布时间 评论时间 发表时间 发帖时间 创建时间 评价时间 留言时间 回复时间 发布日期 评论日期 发表日期',
    '日期时间 时间戳 日期 时间 發布時間 發佈時間 時間',
  ),
  clock: splitHeadings('time 时间 時間'),
  collectedAt: splitHeadings(
    'collected_at crawl_time crawled_at scraped_at 采集时间 抓取时间 爬取时间',
  ),
  author: splitHeadings(
    'author_id user_id uid user.id_str user.id author.id author user reviewer commenter poster',
    '用户id 作者id 评论者id 作者 用户 发布者 发布人 评论者 评论人 评论用户 博主 用戶',
  ),
  authorName: [...NAMES, ...splitHeadings('author user name 作者 用户 发布者 评论者 博主 姓名')],
  url: splitHeadings('url link permalink post_url 链接 原文链接 微博链接'),
  replyTo: splitHeadings(
    'reply_to reply_to_id in_reply_to in_reply_to_id in_reply_to_status_id_str in_reply_to_status_id',
    'parent_id parent_comment_id parent 父评论id 上级评论id 回复id',
  ),
  repostOf: splitHeadings('repost_of retweet_id retweeted_status.id_str'),
  original: splitHeadings('retweeted_status.full_text retweeted_status.text'),
  isRepost: splitHeadings('is_repost is_retweet 是否转发'),
  likes: splitHeadings(
    'likes like_count likes_count liked_count favorite_count favorites upvotes num_likes',
    '点赞数 点赞量 点赞 赞数 赞 获赞数 點讚數',
  ),
  reposts: splitHeadings(
    'reposts repost_count reposts_count retweets retweet_count shares share_count',
    '转发数 转发量 转发 分享数 轉發數',
  ),
  comments: splitHeadings(
    'comments comment_count comments_count replies reply_count num_comments',
    '评论数 评论量 回复数 評論數',
  ),
  region: splitHeadings('region ip_location province country ip属地 属地 地区 省份'),
  verified: splitHeadings('verified user.verified 是否认证'),
  followers: splitHeadings('followers followers_count follower_count user.followers_count 粉丝数'),
  gender: splitHeadings('gender sex 性别'),
};

const CHINESE_HEADINGS = [...CHINESE_TEXT, '发布时间', '评论时间', '日期', '时间'].join('|');
const POST_IDS = splitHeadings('post_id 微博id 帖子id');

export const TABLE_FORMAT: Format = { name: 'table', signature: '', fields: FIELDS };

/** Comments have their own id space, so comment 2 is not the parent of a comment on post 2. */
const COMMENT_TABLE_FORMAT: Format = {
  name: 'table',
  signature: `id|comment_id|评论id ${POST_IDS.join('|')}`,
  kind: 'comment',
  fields: { ...FIELDS, commentOn: POST_IDS },
};

/** Generic tables with common headings. Chinese headings imply China's time zone. */
export const TABLE_FORMATS: Format[] = [COMMENT_TABLE_FORMAT, TABLE_FORMAT].flatMap((table) => [
  { ...table, signature: `${table.signature} ${CHINESE_HEADINGS}`, defaultZone: CHINA_ZONE },
  table,
]);
