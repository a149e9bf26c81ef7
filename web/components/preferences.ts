/** Preferences are stored in `localStorage`. */
import { useSyncExternalStore } from 'react';
import type { Language } from '../../common/errors.ts';

export interface Preferences {
  language: Language;
  theme: 'light' | 'dark';
  /** The id of the last topic viewed. */
  topic: string;
}

const DEFAULTS: Preferences = {
  language: navigator.language.startsWith('zh') ? 'zh' : 'en',
  theme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
  topic: '',
};

const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function getPreference<Name extends keyof Preferences>(name: Name): Preferences[Name] {
  return (localStorage.getItem(`stancevane.${name}`) ?? DEFAULTS[name]) as Preferences[Name];
}

export function setPreference<Name extends keyof Preferences>(
  name: Name,
  value: Preferences[Name],
): void {
  localStorage.setItem(`stancevane.${name}`, value);
  for (const listener of listeners) listener();
}

export function usePreference<Name extends keyof Preferences>(name: Name): Preferences[Name] {
  return useSyncExternalStore(subscribe, () => getPreference(name));
}
