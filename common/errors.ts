export type Language = 'en' | 'zh';

/** A user-facing message in both languages. */
export type LocalizedMessage = Record<Language, string>;

/** A failure that the user can act on. The API responds with its status; the CLI prints it. */
export class AppError extends Error {
  readonly localizedMessage: LocalizedMessage;
  readonly status: number;
  /** The invalid form field, as a dotted path. */
  readonly field: string | undefined;

  constructor(
    localizedMessage: LocalizedMessage,
    { status = 400, field }: { status?: number; field?: string } = {},
  ) {
    super(localizedMessage.en);
    this.localizedMessage = localizedMessage;
    this.status = status;
    this.field = field;
  }
}

export function throwNotFound(resource: LocalizedMessage): never {
  const message = { en: `The ${resource.en} does not exist.`, zh: `${resource.zh}不存在。` };
  throw new AppError(message, { status: 404 });
}

/** The message of any error. A library's message is not translated. */
export function getErrorMessage(error: unknown): LocalizedMessage {
  if (error instanceof AppError) return error.localizedMessage;
  const text = error instanceof Error ? error.message : String(error);
  return { en: text, zh: text };
}
