import type { Fields, Format } from './format.ts';

/** These paths match both the API's nested objects and twarc-csv's dotted headings. */
const API_V2: Fields = {
  id: 'id',
  text: ['note_tweet.text', 'text'],
  postedAt: 'created_at',
  collectedAt: '__twarc.retrieved_at',
  author: ['author_id', 'author.id'],
  authorName: 'author.username',
  likes: 'public_metrics.like_count',
  reposts: 'public_metrics.retweet_count',
  comments: 'public_metrics.reply_count',
  replyTo: ['referenced_tweets.replied_to.id', 'referenced_tweets.quoted.id'],
  repostOf: 'referenced_tweets.retweeted.id',
  original: ['referenced_tweets.retweeted.note_tweet.text', 'referenced_tweets.retweeted.text'],
  verified: 'author.verified',
  followers: 'author.public_metrics.followers_count',
};

const USER = 'data.core.user_results.result';
const RETWEETED = 'data.legacy.retweeted_status_result.result';

export const X_FORMATS: Format[] = [
  {
    name: 'twarc-csv',
    signature: 'id text public_metrics.like_count|referenced_tweets.retweeted.id',
    platform: 'x',
    escapesNewlines: true,
    fields: API_V2,
    columns: ['lang', 'source'],
  },
  {
    name: 'X API v2',
    signature: 'id text public_metrics|edit_history_tweet_ids|referenced_tweets|__twarc',
    platform: 'x',
    fields: API_V2,
    columns: ['lang', 'source'],
  },
  {
    name: 'Zeeschuimer (X)',
    signature: 'source_platform data',
    platform: 'x',
    fields: {
      // The top-level `id` is the browser extension's own counter.
      id: ['data.rest_id', 'item_id'],
      text: ['data.note_tweet.note_tweet_results.result.text', 'data.legacy.full_text'],
      postedAt: 'data.legacy.created_at',
      collectedAt: 'timestamp_collected',
      author: [`${USER}.rest_id`, 'data.legacy.user_id_str'],
      authorName: [`${USER}.core.screen_name`, `${USER}.legacy.screen_name`],
      likes: 'data.legacy.favorite_count',
      reposts: 'data.legacy.retweet_count',
      comments: 'data.legacy.reply_count',
      replyTo: ['data.legacy.in_reply_to_status_id_str', 'data.legacy.conversation_id_str'],
      repostOf: `${RETWEETED}.rest_id`,
      original: `${RETWEETED}.legacy.full_text`,
      followers: `${USER}.legacy.followers_count`,
    },
    columns: [],
  },
];
