import { DownloadOutlined, FileTextOutlined } from '@ant-design/icons';
import { Button, Checkbox } from 'antd';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TrendQuery } from '../../../server/analytics/trends/schema.ts';
import { buildRequestPath } from '../api.ts';
import { defineMessages, useLanguage } from '../messages.ts';
import './exports.css';

export const useMessages = defineMessages({
  en: {
    export: 'Export',
    report: 'Report',
    reportHint: 'One HTML file. Print it for a PDF.',
    mentions: 'Leave @mentions unmasked',
  },
  zh: {
    export: '导出',
    report: '报告',
    reportHint: '单个 HTML 文件，打印即可得到 PDF。',
    mentions: '不隐去 @提及',
  },
});

interface DownloadGroup {
  title?: string;
  /** The path and query string, from `buildRequestPath`. */
  path: string;
  /** Maps each file's label to its additional query parameters. */
  files: Record<string, Record<string, string>>;
}

interface Props {
  label: string;
  icon: ReactNode;
  groups: DownloadGroup[];
  /** Shows the checkbox that disables the masking of mentions. */
  hasPosts?: boolean;
}

/** Uses plain links, so that the browser streams a large file to disk. */
function DownloadMenu({ label, icon, groups, hasPosts }: Props) {
  const messages = useMessages();
  const language = useLanguage();
  const containerRef = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [mentions, setMentions] = useState(false);

  function closeMenu() {
    setOpen(false);
    containerRef.current?.querySelector('button')?.focus();
  }

  useEffect(() => {
    if (!isOpen) return;
    const controller = new AbortController();
    const closeIfOutside = ({ target }: Event) =>
      setOpen(Boolean(containerRef.current?.contains(target as Node)));
    document.addEventListener('pointerdown', closeIfOutside, controller);
    document.addEventListener('keyup', closeIfOutside, controller);
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && closeMenu(), controller);
    return () => controller.abort();
  });

  function buildHref(path: string, extraQuery: Record<string, string>) {
    const query = new URLSearchParams({
      language,
      ...(mentions && { mentions: 'true' }),
      ...extraQuery,
    });
    return `${path}${path.includes('?') ? '&' : '?'}${query}`;
  }

  return (
    <div className="download" ref={containerRef}>
      <Button icon={icon} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {label}
      </Button>
      {isOpen && (
        <div className="panel stack download-menu">
          {groups.map(({ title, path, files }) => (
            <fieldset key={path} aria-label={title ?? label}>
              {title && <p className="muted small">{title}</p>}
              <div className="row">
                {Object.entries(files).map(([name, extraQuery]) => (
                  <Button
                    key={name}
                    href={buildHref(path, extraQuery)}
                    download
                    onClick={closeMenu}
                  >
                    {name}
                  </Button>
                ))}
              </div>
            </fieldset>
          ))}
          {hasPosts && (
            <Checkbox checked={mentions} onChange={({ target }) => setMentions(target.checked)}>
              {messages.mentions}
            </Checkbox>
          )}
        </div>
      )}
    </div>
  );
}

const FORMATS = {
  CSV: { format: 'csv' },
  Excel: { format: 'xlsx' },
  'JSON Lines': { format: 'jsonl' },
};

interface ExportButtonProps {
  /** The path of an export route, from `buildRequestPath`, or a map from titles to such paths. */
  path: string | Record<string, string>;
  hasPosts?: boolean;
}

export function ExportButton({ path, hasPosts }: ExportButtonProps) {
  const groups =
    typeof path === 'string'
      ? [{ path, files: FORMATS }]
      : Object.entries(path).map(([title, path]) => ({ title, path, files: FORMATS }));
  const icon = <DownloadOutlined aria-hidden />;
  return (
    <DownloadMenu label={useMessages().export} icon={icon} groups={groups} hasPosts={hasPosts} />
  );
}

const LANGUAGES = { English: { language: 'en' }, 中文: { language: 'zh' } };

export function ReportButton({ topicId, query }: { topicId: number; query: TrendQuery }) {
  const messages = useMessages();
  const path = buildRequestPath('GET /api/topics/:id/report', { params: { id: topicId }, query });
  return (
    <DownloadMenu
      label={messages.report}
      icon={<FileTextOutlined aria-hidden />}
      groups={[{ title: messages.reportHint, path, files: LANGUAGES }]}
      hasPosts
    />
  );
}
