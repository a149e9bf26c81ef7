import { App, ConfigProvider, type ThemeConfig, theme } from 'antd';
import en from 'antd/es/locale/en_GB';
import zh from 'antd/es/locale/zh_CN';
import { type ReactNode, useLayoutEffect, useMemo } from 'react';
import { LOCALES, useCommonMessages, useLanguage } from '../components/messages.ts';
import { FONT, PALETTES } from '../components/palette.ts';
import { type Preferences, usePreference } from '../components/preferences.ts';

function createAntdTheme(name: Preferences['theme']): ThemeConfig {
  const palette = PALETTES[name];
  const baseAlgorithm = name === 'dark' ? theme.darkAlgorithm : theme.defaultAlgorithm;
  return {
    // The backgrounds that antd derives are too dark, because the seed colours are text colours.
    algorithm: (seed) => ({
      ...baseAlgorithm(seed),
      colorPrimaryBg: palette.highlight,
      colorPrimaryBgHover: palette.highlight,
      ...Object.fromEntries(
        Object.entries({
          Info: palette.accent,
          Success: palette.success,
          Warning: palette.warning,
          Error: palette.danger,
        }).flatMap(([status, color]) => [
          [`color${status}Bg`, `${color}12`],
          [`color${status}Border`, `${color}40`],
        ]),
      ),
    }),
    token: {
      fontFamily: FONT,
      borderRadius: 6,
      colorPrimary: palette.accent,
      colorInfo: palette.accent,
      colorLink: palette.accent,
      colorSuccess: palette.success,
      colorWarning: palette.warning,
      colorError: palette.danger,
      colorText: palette.text,
      colorTextSecondary: palette.muted,
      colorTextTertiary: palette.muted,
      colorTextDescription: palette.muted,
      colorTextPlaceholder: palette.muted,
      colorTextLightSolid: palette.surface,
      colorBgLayout: palette.page,
      colorBgContainer: palette.surface,
      colorBgElevated: name === 'dark' ? palette.fill : palette.surface,
      colorBorder: palette.border,
      colorBorderSecondary: palette.divider,
      motion: !matchMedia('(prefers-reduced-motion: reduce)').matches,
    },
    components: {
      Button: { primaryShadow: 'none', defaultShadow: 'none', dangerShadow: 'none' },
      Form: { itemMarginBottom: 16, verticalLabelPadding: '0 0 4px' },
      Table: { headerBg: palette.surface, headerColor: palette.muted },
      Tooltip: { colorTextLightSolid: '#fff' },
    },
  };
}

/** Applies the language and the palette to antd components and to the CSS variables. */
export function ThemeProvider({ children }: { children: ReactNode }) {
  const name = usePreference('theme');
  const language = useLanguage();
  const { required } = useCommonMessages();
  const config = useMemo(() => createAntdTheme(name), [name]);

  useLayoutEffect(() => {
    const root = document.documentElement;
    root.lang = LOCALES[language];
    root.style.colorScheme = name;
    for (const [variable, value] of Object.entries({ ...PALETTES[name], font: FONT })) {
      root.style.setProperty(`--${variable}`, value);
    }
  }, [name, language]);

  return (
    <ConfigProvider
      theme={config}
      locale={{ en, zh }[language]}
      button={{ autoInsertSpace: false }}
      form={{ requiredMark: false, validateMessages: { required, whitespace: required } }}
      virtual={false}
    >
      <App>{children}</App>
    </ConfigProvider>
  );
}
