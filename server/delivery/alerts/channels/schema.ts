import { z } from 'zod';
import { instant, message, name, refineText, timeZone } from '../../../platform/http/schemas.ts';

const WEBHOOK_KINDS = ['webhook', 'slack', 'feishu', 'dingtalk', 'wecom'] as const;
export type WebhookKind = (typeof WEBHOOK_KINDS)[number];

const isHttpUrl = (text: string) => URL.canParse(text) && /^https?:\/\/[^/@]+(\/|\?|$)/i.test(text);
const httpUrl = refineText(z.string().trim().max(2000), isHttpUrl, {
  en: 'Give an address that starts with https:// or http://, with no user name in it.',
  zh: '请填写以 https:// 或 http:// 开头且不含用户名的地址。',
});

const secret = z.string().max(500).optional();

const webhook = z.object({ kind: z.enum(WEBHOOK_KINDS), url: httpUrl, secret });

const smtpSettings = z.object({
  kind: z.literal('email'),
  host: refineText(z.string().trim(), (host) => /^[\w.:-]{1,253}$/.test(host), {
    en: 'Give a host name such as smtp.example.com.',
    zh: '请填写主机名，例如 smtp.example.com。',
  }),
  port: z.int().min(1).max(65535),
  /** `starttls` rejects a server that does not support STARTTLS. */
  security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
  user: z.string().trim().max(200).optional(),
  from: z.email(),
  to: z.array(z.email()).min(1).max(50),
});

const email = smtpSettings.extend({ password: secret });

export const destination = z.discriminatedUnion('kind', [webhook, email]);
export type Destination = z.output<typeof destination>;
export type Webhook = z.output<typeof webhook>;
export type Email = z.output<typeof email>;

const topicIds = z.array(z.int().positive()).max(1000);
const hour = z.int().min(0).max(23);

export const channelSettings = z.object({
  name,
  language: z.enum(['en', 'zh']).default('en'),
  topicIds: topicIds.nullable().default(null).describe('null is every topic.'),
  briefHour: hour.nullable().default(null).describe('The local hour of the daily brief, or null.'),
  timeZone: timeZone.default('UTC'),
  dashboardUrl: httpUrl.nullable().default(null).describe('Where links in messages lead.'),
});
export type ChannelSettings = z.output<typeof channelSettings>;

export interface Channel extends ChannelSettings {
  id: number;
  destination: Destination;
  nextBriefAt: number | null;
}

/** The response schema omits a webhook's URL, which is a credential. */
export const channel = channelSettings.extend({
  id: z.number(),
  destination: z.discriminatedUnion('kind', [webhook.pick({ kind: true }), smtpSettings]),
  nextBriefAt: instant.nullable(),
});

export const delivery = z.object({
  id: z.number(),
  channelId: z.number(),
  title: z.string(),
  state: z.enum(['pending', 'sent', 'failed']),
  attempts: z.number(),
  failure: message.nullable(),
  createdAt: instant,
  /** The time of a pending delivery's next attempt. */
  dueAt: instant,
});
