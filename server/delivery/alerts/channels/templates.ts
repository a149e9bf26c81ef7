/** The request format and error convention of each webhook service. */
import { createHmac } from 'node:crypto';
import type { WebhookKind } from './schema.ts';

/** A notification, or one part of it, in the language of a channel. */
export interface NotificationPayload {
  title: string;
  text: string;
  link?: string;
  /** Machine-readable fields, which the generic webhook adds to its body. */
  data?: object;
}

interface RequestInput {
  id: number;
  payload: NotificationPayload;
  /** Title, text and link, escaped. */
  text: string;
  secret?: string;
  now: number;
}

interface WebhookTemplate {
  /** Prevents `text` from being interpreted as a mention or as markup. */
  escape(text: string): string;
  /** The service's size limit for escaped text. */
  maxBytes: number;
  buildRequest(input: RequestInput): {
    body: object;
    query?: Record<string, string>;
    headers?: Record<string, string>;
  };
  /** For services that also return HTTP 200 on failure: the body field that is 0 on success. */
  codeField?: string;
}

const computeHmac = (key: string, text: string) => createHmac('sha256', key).update(text).digest();

/** These services parse `<at …>` and `<@…>` even in plain text, and have no escape syntax. */
const toFullWidth = (text: string) =>
  text.replaceAll('<', '＜').replaceAll('>', '＞').replaceAll('@', '＠');

export const TEMPLATES: Record<WebhookKind, WebhookTemplate> = {
  webhook: {
    escape: (text) => text,
    maxBytes: Number.POSITIVE_INFINITY,
    buildRequest({ id, payload: { data, ...fields }, secret, now }) {
      const body = { id, type: 'message', ...data, ...fields };
      if (!secret) return { body };
      const seconds = Math.floor(now / 1000);
      const signature = computeHmac(secret, `${seconds}.${JSON.stringify(body)}`).toString('hex');
      return { body, headers: { 'x-stancevane-signature': `t=${seconds},sha256=${signature}` } };
    },
  },
  slack: {
    escape: (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    maxBytes: 12_000,
    buildRequest: ({ text }) => ({
      body: { text, mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false },
    }),
  },
  feishu: {
    escape: toFullWidth,
    maxBytes: 12_000,
    buildRequest({ text, secret, now }) {
      const timestamp = String(Math.floor(now / 1000));
      // Feishu signs an empty message, with the timestamp and the secret as the key.
      const sign = computeHmac(`${timestamp}\n${secret}`, '').toString('base64');
      return { body: { msg_type: 'text', content: { text }, ...(secret && { timestamp, sign }) } };
    },
    codeField: 'code',
  },
  dingtalk: {
    escape: toFullWidth,
    maxBytes: 12_000,
    buildRequest({ text, secret, now }) {
      const body = { msgtype: 'text', text: { content: text }, at: { isAtAll: false } };
      if (!secret) return { body };
      const sign = computeHmac(secret, `${now}\n${secret}`).toString('base64');
      return { body, query: { timestamp: String(now), sign } };
    },
    codeField: 'errcode',
  },
  wecom: {
    escape: toFullWidth,
    maxBytes: 2048,
    buildRequest: ({ text }) => ({ body: { msgtype: 'text', text: { content: text } } }),
    codeField: 'errcode',
  },
};

export const formatPlainText = ({ title, text, link }: NotificationPayload): string =>
  [title, text, link].filter(Boolean).join('\n');
