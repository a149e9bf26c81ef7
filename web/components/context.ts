import { createContext, use } from 'react';
import { hasRole, type Role, type User } from '../../common/roles.ts';
import type { ResponseBody } from '../../server/app/api-types.ts';
import type { ListedSource } from '../../server/ingestion/imports/schema.ts';
import { useApi } from './api.ts';

export type Topic = ResponseBody<'GET /api/topics'>[number];

export const TopicContext = createContext<Topic | undefined>(undefined);

/** Returns the topic of an analysis page: the one in the URL, or else the last one viewed. */
export function useTopic(): Topic {
  const topic = use(TopicContext);
  if (!topic) throw new Error("useTopic requires a page whose group is 'analysis'.");
  return topic;
}

/** Returns an empty array while loading. */
export const useTopics = (): Topic[] => useApi('GET /api/topics').data ?? [];

export const UserContext = createContext<User | undefined>(undefined);

export function useUser(): User {
  const user = use(UserContext);
  if (!user) throw new Error('useUser requires a UserContext provider.');
  return user;
}

export const useHasRole = (role: Role): boolean => hasRole(useUser(), role);

export const PageTitleContext = createContext('');

/** Returns the sources that the rule of `topic` admits, or all sources without a topic. */
export function useSources(topic?: Topic): ListedSource[] {
  const sourceId = topic?.rule.sourceId;
  return (useApi('GET /api/sources').data ?? []).filter(({ id }) => !sourceId || id === sourceId);
}
