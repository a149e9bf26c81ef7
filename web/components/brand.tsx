import { MoonOutlined, SunOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { refreshQueries } from './api.ts';
import { IconButton } from './controls.tsx';
import { LANGUAGE_NAMES, LOCALES, useCommonMessages, useLanguage } from './messages.ts';
import { setPreference, usePreference } from './preferences.ts';

export function Brand() {
  return (
    <span className="brand">
      <svg viewBox="0 0 32 32" width="24" height="24" aria-hidden="true">
        <rect width="32" height="32" rx="8" fill="#0f766e" />
        <path d="M25 7 6 15l8 3 3 8z" fill="#fff" />
      </svg>
      {useCommonMessages().product}
    </span>
  );
}

export function PreferenceToggles() {
  const messages = useCommonMessages();
  const theme = usePreference('theme');
  const otherLanguage = useLanguage() === 'en' ? 'zh' : 'en';
  function switchLanguage() {
    setPreference('language', otherLanguage);
    void refreshQueries(); // Some responses contain localized text.
  }
  return (
    <>
      <Button type="text" size="small" lang={LOCALES[otherLanguage]} onClick={switchLanguage}>
        {LANGUAGE_NAMES[otherLanguage]}
      </Button>
      <IconButton
        icon={theme === 'light' ? <MoonOutlined /> : <SunOutlined />}
        title={messages.switchTheme[theme]}
        onClick={() => setPreference('theme', theme === 'light' ? 'dark' : 'light')}
      />
    </>
  );
}
