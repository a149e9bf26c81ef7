import { usePreference } from './preferences.ts';

/** For series that are not stances, such as topics. */
export const SERIES_COLORS = ['#14998a', '#9467d6', '#c99700', '#d6558e', '#5b7083', '#6a9a1f'];

/** Each is also a CSS variable (`--muted`). Text colours meet WCAG AA on the three backgrounds. */
export const PALETTES = {
  light: {
    page: '#f5f6f8',
    surface: '#ffffff',
    fill: '#eef1f4',
    divider: '#e1e5ea',
    border: '#d0d6de',
    text: '#1b222c',
    muted: '#5a6472',
    accent: '#0b6e66',
    highlight: '#e3f3f0',
    success: '#1c7238',
    warning: '#8f5a00',
    danger: '#c22f2f',
  },
  dark: {
    page: '#0f1216',
    surface: '#181c22',
    fill: '#22272f',
    divider: '#2c323b',
    border: '#3c4450',
    text: '#e4e8ee',
    muted: '#9ea8b6',
    accent: '#4fd8c6',
    highlight: '#16302e',
    success: '#66d18a',
    warning: '#f0bb55',
    danger: '#ff9490',
  },
};
export type Palette = (typeof PALETTES)['light'];

export const FONT =
  "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";

export const usePalette = (): Palette => PALETTES[usePreference('theme')];
