/** Errors report only a code, because a server's response text may contain the secret URL. */
import { AppError, type LocalizedMessage } from '../../../../common/errors.ts';
import type { Destination, Email, Webhook } from './schema.ts';
import { formatPlainText, type NotificationPayload, TEMPLATES } from './templates.ts';

const TIMEOUT_MS = 10_000;

const CHECK_ADDRESS = { en: 'Check the address.', zh: '请检查地址。' };
const TIMED_OUT = { en: 'The request timed out.', zh: '对方未及时响应。' };
const CHECK_ENCRYPTION = { en: 'Check the port and the encryption.', zh: '请检查端口和加密方式。' };

const HINTS: Record<string, LocalizedMessage> = {
  'feishu 19021': {
    en: "Check the signing secret and this server's clock.",
    zh: '请检查签名密钥和服务器时钟。',
  },
  'feishu 19022': {
    en: "The bot does not allow this server's IP.",
    zh: '机器人未允许此服务器的 IP。',
  },
  'feishu 19024': { en: "The message lacks the bot's keyword.", zh: '消息不含机器人的关键词。' },
  'dingtalk 310000': {
    en: "Check the bot's signing secret, keywords and allowed IPs.",
    zh: '请检查机器人的加签密钥、关键词和 IP 白名单。',
  },
  'wecom 93000': CHECK_ADDRESS,
  'HTTP 404': CHECK_ADDRESS,
  ENOTFOUND: CHECK_ADDRESS,
  EDNS: CHECK_ADDRESS,
  ECONNREFUSED: { en: 'The connection was refused.', zh: '该地址没有服务在监听。' },
  TimeoutError: TIMED_OUT,
  ETIMEDOUT: TIMED_OUT,
  ESOCKET: CHECK_ENCRYPTION,
  ETLS: CHECK_ENCRYPTION,
  EAUTH: { en: 'Check the user name and the password.', zh: '请检查用户名和密码。' },
  EENVELOPE: { en: 'Check the sender and the recipients.', zh: '请检查发件人和收件人。' },
  'no code': { en: 'Check the address and the kind of channel.', zh: '请检查地址和渠道类型。' },
};

function createDeliveryError(code: string): AppError {
  const { en = '', zh = '' } = HINTS[code] ?? {};
  return new AppError(
    { en: `Sending failed (${code}). ${en}`.trim(), zh: `发送失败（${code}）。${zh}` },
    { status: 502 },
  );
}

async function sendWebhook(webhook: Webhook, id: number, payload: NotificationPayload) {
  const { kind, url, secret } = webhook;
  const template = TEMPLATES[kind];
  const text = template.escape(formatPlainText(payload));
  const now = Date.now();
  const { body, query, headers } = template.buildRequest({ id, payload, text, secret, now });
  const requestUrl = new URL(url);
  for (const [name, value] of Object.entries(query ?? {})) requestUrl.searchParams.set(name, value);
  const response = await fetch(requestUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok || !template.codeField) {
    await response.body?.cancel();
    if (response.ok) return;
    throw createDeliveryError(`HTTP ${response.status}`);
  }
  const code = (await response.json().catch(() => null))?.[template.codeField];
  if (code !== 0) throw createDeliveryError(Number.isInteger(code) ? `${kind} ${code}` : 'no code');
}

async function sendEmail(email: Email, { title, text, link }: NotificationPayload): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const { host, port, security, user, password, from, to } = email;
  await createTransport({
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: user ? { user, pass: password } : undefined,
    dnsTimeout: TIMEOUT_MS,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  }).sendMail({ from, to, subject: title, text: link ? `${text}\n\n${link}` : text });
}

/** Makes one attempt. Rejects with an `AppError` that is safe to store and display. */
export async function sendNotification(
  target: Destination,
  id: number,
  payload: NotificationPayload,
) {
  const attempt =
    target.kind === 'email' ? sendEmail(target, payload) : sendWebhook(target, id, payload);
  await attempt.catch((error) => {
    if (error instanceof AppError) throw error;
    const code = error.cause?.code ?? error.code;
    throw createDeliveryError(typeof code === 'string' ? code : error.name);
  });
}
