import {
  keepPreviousData,
  QueryCache,
  QueryClient,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { App, type FormInstance } from 'antd';
import { ApiError, createClient, formatRequestPath } from '../../common/api-client.ts';
import type {
  Client,
  Endpoint,
  RequestArguments,
  RequestInput,
  RequestPathBuilder,
  ResponseBody,
} from '../../server/app/api-types.ts';
import { useCommonMessages } from './messages.ts';
import { getPreference } from './preferences.ts';

export const api = createClient('', () => ({
  'accept-language': getPreference('language'),
})) as Client;

export const buildRequestPath = formatRequestPath as RequestPathBuilder;

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server may be on localhost, so requests ignore the browser's online status.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always', staleTime: 2000 },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error) {
      if (error instanceof ApiError && error.status === 401) {
        void queryClient.invalidateQueries({ queryKey: ['GET /api/session'] });
      }
    },
  }),
});

/** Refetches the live queries. Without `cancelInFlight`, a running request is left to finish. */
export function refreshQueries({ cancelInFlight = true } = {}): Promise<void> {
  return queryClient.invalidateQueries(
    { predicate: ({ meta }) => meta?.live !== false },
    { cancelRefetch: cancelInFlight },
  );
}

interface QueryOptions<Data> {
  enabled?: boolean;
  /** False disables `refreshQueries` for data that must stay stable, or whose reads are audited. */
  live?: boolean;
  /** For data that changes without a change to posts, scores or topics. */
  pollIntervalMs?: number;
  /** Polling stops when this returns false for the latest response. */
  pollWhile?(data: Data): boolean;
}

/** Fetches `endpoint` and keeps it fresh. The previous response stays while a new input loads. */
export function useApi<E extends Endpoint>(
  endpoint: E,
  ...[input, options = {}]: Record<never, never> extends RequestInput<E>
    ? [input?: RequestInput<E>, options?: QueryOptions<ResponseBody<E>>]
    : [input: RequestInput<E>, options?: QueryOptions<ResponseBody<E>>]
) {
  const { enabled, live = true, pollIntervalMs, pollWhile } = options;
  return useQuery<ResponseBody<E>>({
    queryKey: [endpoint, input ?? {}],
    queryFn: ({ signal }) => api(endpoint, ...([{ ...input, signal }] as RequestArguments<E>)),
    enabled,
    refetchInterval: ({ state: { data } }) =>
      (!pollWhile || Boolean(data && pollWhile(data))) && pollIntervalMs,
    meta: { live },
    placeholderData: keepPreviousData,
  });
}

/** Returns an error formatter. The message of an `ApiError` is already localized by the server. */
export function useErrorText(): (error: Error) => string {
  const messages = useCommonMessages();
  return (error) => (error instanceof ApiError ? error.message : messages.offline);
}

interface ActionOptions<E extends Endpoint> {
  /** An `ApiError` whose `field` is in this form is shown beside that field. */
  form?: FormInstance;
  successMessage?: string;
  /** Runs after the active queries have been refetched. */
  onSuccess?(response: ResponseBody<E>, input: RequestInput<E>): void;
}

/** `content` says what is lost and what is kept. `okText` defaults to "Delete". */
type ConfirmOptions = { title: string; content: string; okText?: string };

/** A mutation, called as `action.mutate({ params, body })`. It displays its own errors. */
export function useAction<E extends Endpoint>(
  endpoint: E,
  { form, successMessage, onSuccess }: ActionOptions<E> = {},
) {
  const { message, modal } = App.useApp();
  const messages = useCommonMessages();
  const getErrorText = useErrorText();
  const mutation = useMutation<ResponseBody<E>, Error, RequestInput<E>>({
    mutationFn: (input) => api(endpoint, ...([input] as RequestArguments<E>)),
    onMutate: () =>
      form?.setFields(form.getFieldsError().map(({ name }) => ({ name, errors: [] }))),
    async onSuccess(response, input) {
      // The timeout keeps a slow query, such as a forecast with no worker, from blocking the user.
      await Promise.race([refreshQueries(), new Promise((resolve) => setTimeout(resolve, 2000))]);
      if (successMessage) message.success(successMessage);
      onSuccess?.(response, input);
    },
    onError(error) {
      const invalidFieldName = error instanceof ApiError ? error.field : undefined;
      const field = form?.getFieldsError().find(({ name }) => name.join('.') === invalidFieldName);
      if (!form || !field) return void message.error(getErrorText(error), 6);
      form.setFields([{ name: field.name, errors: [error.message] }]);
      form.scrollToField(field.name, { focus: true, block: 'center' });
    },
  });
  /** Like `mutate`, after the user has confirmed an irreversible action in a dialog. */
  const confirm = (options: ConfirmOptions, input: RequestInput<E>) =>
    void modal.confirm({
      okText: messages.delete,
      ...options,
      cancelText: messages.cancel,
      okButtonProps: { danger: true },
      focusable: { autoFocusButton: 'cancel' },
      onOk: () => mutation.mutate(input),
    });
  return { ...mutation, confirm };
}
