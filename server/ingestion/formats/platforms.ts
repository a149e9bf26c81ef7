import { CHINA_ZONE, type Fields, type Format } from './format.ts';

const FOURCAT: Fields = {
  id: 'id',
  title: 'subject',
  text: 'body',
  postedAt: ['unix_timestamp', 'timestamp'],
  author: ['author_id', 'author_user_id', 'author'],
  authorName: ['author_nickname', 'author'],
  likes: ['like_count', 'digg_count', 'likes'],
  reposts: ['retweet_count', 'repost_count', 'share_count'],
  comments: ['reply_count', 'comment_count'],
  replyTo: 'thread_id',
  isRepost: 'is_retweet',
  followers: 'author_followers',
  url: 'link',
};

function defineFourcatFormat(platform: string, distinguishingHeading: string): Format {
  const signature = `id thread_id body timestamp|unix_timestamp ${distinguishingHeading}`;
  return { name: '4CAT', signature, platform, fields: FOURCAT, columns: ['hashtags'] };
}

const REDDIT: Fields = {
  id: 'id',
  postedAt: 'created_utc',
  collectedAt: ['retrieved_on', 'retrieved_utc'],
  author: 'author',
  authorName: 'author',
  likes: 'score',
  url: { prefix: 'https://www.reddit.com', paths: ['permalink'] },
};

function defineJetstreamFormat(signature: string, did: string, commit: string, time: string) {
  return {
    name: 'Bluesky Jetstream',
    signature,
    platform: 'bluesky',
    fields: {
      // The stream also contains likes, follows, deletions and account events.
      onlyIf: { path: `${commit}.collection`, match: /^app\.bsky\.feed\.post$/ },
      skipIf: { path: `${commit}.operation`, match: /^delete$/ },
      id: { prefix: 'at://', paths: [did, `${commit}.collection`, `${commit}.rkey`] },
      text: `${commit}.record.text`,
      postedAt: [`${commit}.record.createdAt`, time],
      collectedAt: time,
      author: did,
      replyTo: `${commit}.record.reply.parent.uri`,
    },
    columns: [],
  } satisfies Format;
}

export const PLATFORM_FORMATS: Format[] = [
  { ...defineFourcatFormat('x', 'retweet_count'), zone: 'UTC' },
  { ...defineFourcatFormat('douyin', 'digg_count'), defaultZone: CHINA_ZONE },
  defineFourcatFormat('bluesky', 'repost_count'),
  defineFourcatFormat('4cat', 'unix_timestamp|author'),
  {
    name: 'Reddit',
    signature: 'id created_utc title selftext|num_comments',
    platform: 'reddit',
    zone: 'UTC',
    fields: {
      ...REDDIT,
      title: 'title',
      text: 'selftext',
      reposts: 'num_crossposts',
      comments: 'num_comments',
      repostOf: { path: 'crosspost_parent', match: /^t3_(\w+)/ },
    },
    columns: ['subreddit', 'link_flair_text'],
  },
  {
    name: 'Reddit',
    signature: 'id created_utc body',
    platform: 'reddit',
    kind: 'comment',
    zone: 'UTC',
    fields: {
      ...REDDIT,
      text: 'body',
      replyTo: { path: 'parent_id', match: /^t1_(\w+)/ },
      commentOn: ['parent_id', 'link_id'].map((path) => ({ path, match: /^t3_(\w+)/ })),
    },
    columns: ['subreddit', 'link_id'],
  },
  defineJetstreamFormat('did time_us kind', 'did', 'commit', 'time_us'),
  defineJetstreamFormat('$type payload', 'payload.did', 'payload', 'payload.time'),
  {
    name: 'Mastodon',
    signature: 'id content account created_at uri|favourites_count|spoiler_text',
    platform: 'mastodon',
    fields: {
      skipIf: { path: 'visibility', match: /^(private|direct)$/ },
      id: ['uri', 'id'],
      localId: 'id',
      title: 'spoiler_text',
      text: 'content',
      postedAt: 'created_at',
      // `acct` omits the server name for local users.
      author: ['account.url', 'account.acct'],
      authorName: 'account.acct',
      likes: 'favourites_count',
      reposts: 'reblogs_count',
      comments: 'replies_count',
      replyTo: 'in_reply_to_id',
      repostOf: 'reblog.id',
      original: 'reblog.content',
      followers: 'account.followers_count',
      url: 'url',
    },
    columns: ['language'],
  },
  {
    name: 'YouTube Data Tools',
    signature: 'id text publishedAt isReply|isReplyTo|authorChannelId',
    platform: 'youtube',
    kind: 'comment',
    zone: 'UTC',
    fields: {
      id: 'id',
      text: 'text',
      postedAt: 'publishedAt',
      author: 'authorChannelId',
      authorName: 'authorName',
      likes: 'likeCount',
      comments: 'replyCount',
      replyTo: 'isReplyTo',
      commentOn: 'videoId',
    },
    columns: ['videoId'],
  },
  {
    name: 'YouTube Data Tools',
    signature: 'videoId videoTitle publishedAt|publishedAtSQL',
    platform: 'youtube',
    zone: 'UTC',
    fields: {
      id: 'videoId',
      title: 'videoTitle',
      text: 'videoDescription',
      postedAt: ['publishedAt', 'publishedAtSQL'],
      author: 'channelId',
      authorName: 'channelTitle',
      likes: 'likeCount',
      comments: 'commentCount',
      url: { prefix: 'https://www.youtube.com/watch?v=', paths: ['videoId'] },
    },
    columns: ['videoCategoryLabel', 'defaultLanguage'],
  },
];

/** Records that collectors write beside posts: profiles, counts, notices. They are skipped. */
export const NON_POST_SIGNATURES = [
  'user_id|creator_hash fans|total_fans|follows',
  'up_id fan_id',
  'nickname|nick_name|screen_name weibo_num|tweets_num|statuses_count|followers_count',
  'fan_id followed_id|follower_id',
  'id username public_metrics|__twarc|protected',
  'start end tweet_count',
  'id action reason',
  'errors|meta|__twarc',
];
