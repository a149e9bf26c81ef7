import type { ErrorRequestHandler, Request } from 'express';
import type { Logger } from 'pino';
import { z } from 'zod';
import { AppError, type Language, type LocalizedMessage } from '../../../common/errors.ts';

const ZOD_MESSAGES = { en: z.locales.en().localeError, zh: z.locales.zhCN().localeError };
const REQUIRED = { en: 'This is required.', zh: '此项必填。' };
const UNEXPECTED = {
  en: "The request failed on the server. The server's log has the details.",
  zh: '服务器出错，详情请查看服务器日志。',
};

export function getRequestLanguage(req: Request): Language {
  return req.acceptsLanguages('en', 'zh') === 'zh' ? 'zh' : 'en';
}

/** Parses `input`, or throws an error that names the first invalid field. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const result = schema.safeParse(input, { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  throw new AppError(getIssueMessage(issue), { field: issue.path.join('.') || undefined });
}

function getIssueMessage(issue: z.core.$ZodIssue): LocalizedMessage {
  if (issue.code === 'custom' && issue.params?.message) return issue.params.message;
  if (issue.input === undefined || issue.input === '') return REQUIRED;
  const formatIssue = (language: Language) =>
    String(ZOD_MESSAGES[language](issue as z.core.$ZodRawIssue));
  return { en: formatIssue('en'), zh: formatIssue('zh') };
}

/** Express and its body parser mark client errors with a status below 500. */
function toAppError(error: { status?: number; limit?: number; message: string }) {
  if (error instanceof AppError) return error;
  const { status = 500, limit, message } = error;
  if (status >= 500) return undefined;
  const localizedMessage = limit
    ? { en: `The request is over ${limit} bytes.`, zh: `请求超过 ${limit} 字节的上限。` }
    : { en: `The request is malformed: ${message}`, zh: `请求格式有误：${message}` };
  return new AppError(localizedMessage, { status });
}

export function createErrorHandler(log: Logger): ErrorRequestHandler {
  return (error, req, res, _next) => {
    const appError = toAppError(error);
    if (!appError && !req.socket.destroyed)
      log.error({ err: error, path: req.path }, 'request failed');
    if (res.headersSent) return void res.destroy(); // A truncated download must not look complete.
    const { status, localizedMessage, field } =
      appError ?? new AppError(UNEXPECTED, { status: 500 });
    res.removeHeader('content-disposition');
    res
      .status(status)
      .type('json')
      .json({ error: localizedMessage[getRequestLanguage(req)], field });
  };
}
