import type { Language } from '../../../common/errors.ts';
import { STANCE_LABELS, STANCES, sumStanceCounts } from '../../../common/stances.ts';
import { DAY_MS, toZonedDateTime } from '../../../common/time.ts';
import { listTopics } from '../../corpus/topics/get-topics.ts';
import type { Topic } from '../../corpus/topics/schema.ts';
import type { App } from '../../platform/app.ts';
import { sql } from '../../platform/database/sql.ts';
import { getOpenAlertsByTopic } from './alert-history.ts';
import { enqueueNotification } from './channels/outbox.ts';
import type { Channel } from './channels/schema.ts';
import { computeNextBriefTime, isSubscribed, listChannels } from './channels/stored-channels.ts';
import { formatCount, formatPercent } from './describe-finding.ts';
import { MIN_POSTS } from './rules/episodes.ts';
import type { Alert } from './rules/schema.ts';
import { countWindowPosts, isPartlyScored, readWindows, type Window } from './rules/windows.ts';

const MESSAGES = {
  en: {
    title: (date: string) => `Stancevane daily brief, ${date}`,
    lead: 'The last 24 hours against the 24 before. Shares are estimates; changes are in points.',
    volume: (now: string, before: string) => `Posts: ${now} (before: ${before})`,
    unscored: (posts: string) => `Not scored yet: ${posts}. Shares are left out until they are.`,
    tooFewPosts: 'Too few posts for shares.',
    openAlert: 'Open alert: ',
  },
  zh: {
    title: (date: string) => `风向标日报 ${date}`,
    lead: '最近 24 小时与此前 24 小时相比。占比为估计值，变化以百分点计。',
    volume: (now: string, before: string) => `帖子 ${now} 条（此前 ${before} 条）`,
    unscored: (posts: string) => `还有 ${posts} 条尚未评分，暂不给出占比。`,
    tooFewPosts: '帖子太少，不给出占比。',
    openAlert: '未结束的预警：',
  },
};

interface BriefEntry {
  topic: Topic;
  before: Window;
  today: Window;
  alerts: Alert[];
}

const hasShares = (window: Window) =>
  !isPartlyScored(window) && sumStanceCounts(window.counts) >= MIN_POSTS;

const POINTS = new Intl.NumberFormat('en', { signDisplay: 'exceptZero', maximumFractionDigits: 1 });

function formatShares({ before, today }: BriefEntry, language: Language): string {
  if (isPartlyScored(today)) return MESSAGES[language].unscored(formatCount(today.pending));
  if (!hasShares(today)) return MESSAGES[language].tooFewPosts;
  return STANCES.map((stance) => {
    const share = today.counts[stance] / sumStanceCounts(today.counts);
    const change = 100 * (share - before.counts[stance] / sumStanceCounts(before.counts));
    const suffix = hasShares(before) ? ` (${POINTS.format(change)})` : '';
    return `${STANCE_LABELS[stance][language]} ${formatPercent(share)}${suffix}`;
  }).join(' · ');
}

function formatBrief(entries: BriefEntry[], language: Language): string {
  const messages = MESSAGES[language];
  const formatSize = (window: Window) => formatCount(countWindowPosts(window));
  const paragraphs = entries.map((entry) =>
    [
      entry.topic.name,
      messages.volume(formatSize(entry.today), formatSize(entry.before)),
      formatShares(entry, language),
      ...entry.alerts.map((alert) => messages.openAlert + alert.text[language]),
    ].join('\n'),
  );
  return [messages.lead, ...paragraphs].join('\n\n');
}

async function loadBriefEntries(app: App, channel: Channel, now: number) {
  const openAlerts = await getOpenAlertsByTopic(app.store);
  const entries: BriefEntry[] = [];
  for (const topic of await listTopics(app.store, sql`state = 'active'`)) {
    if (!isSubscribed(channel, topic.id)) continue;
    const days = await readWindows(app, topic, { end: now, windowMs: DAY_MS, count: 2 });
    const [before, today] = days as [Window, Window];
    entries.push({ topic, before, today, alerts: openAlerts.get(topic.id) ?? [] });
  }
  return entries;
}

/** Enqueues the brief of each channel that is due. Missed days are not backfilled. */
export async function enqueueDailyBriefs(app: App, now = Date.now()): Promise<void> {
  for (const channel of await listChannels(app.store, sql`next_brief_at <= ${now}`)) {
    const entries = await loadBriefEntries(app, channel, now);
    const date = toZonedDateTime(now, channel.timeZone).toPlainDate().toString();
    const title = { en: MESSAGES.en.title(date), zh: MESSAGES.zh.title(date) };
    const text = { en: formatBrief(entries, 'en'), zh: formatBrief(entries, 'zh') };
    await app.store.write(async (tx) => {
      const isStillDue = await tx.run(sql`
        UPDATE channels SET next_brief_at = ${computeNextBriefTime(channel, now)}
        WHERE id = ${channel.id} AND next_brief_at <= ${now}`);
      if (!isStillDue || !entries.length) return;
      const data = { type: 'brief' };
      await enqueueNotification(tx, { channelIds: [channel.id], title, text, data });
    });
  }
}
