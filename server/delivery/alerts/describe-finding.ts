import type { LocalizedMessage } from '../../../common/errors.ts';
import { STANCE_LABELS } from '../../../common/stances.ts';
import type { Finding } from './rules/schema.ts';

export const HEADLINES: Record<Finding['kind'], LocalizedMessage> = {
  threshold: { en: 'a share crossed its threshold', zh: '占比越过阈值' },
  shift: { en: 'opinion shifted', zh: '立场明显变化' },
  volume: { en: 'volume spiked', zh: '帖子量激增' },
  forecast: { en: 'the forecast crosses its threshold', zh: '预测将越过阈值' },
  silence: { en: 'a source fell silent', zh: '数据源沉寂' },
};

const DIRECTIONS = { above: '高于', below: '低于' };

export const formatPercent = (share: number): string => `${Number((100 * share).toFixed(1))}%`;
export const formatCount = (count: number): string => Math.round(count).toLocaleString('en');

function formatDuration(ms: number): LocalizedMessage {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return { en: `${minutes} minutes`, zh: `${minutes} 分钟` };
  const hours = Number((minutes / 60).toFixed(1));
  return { en: hours === 1 ? '1 hour' : `${hours} hours`, zh: `${hours} 小时` };
}

/** The description contains no post text and no author. */
export function describeFinding(finding: Finding): LocalizedMessage {
  const duration = formatDuration(finding.windowMs);
  if (finding.kind === 'silence') {
    return {
      en: `The source “${finding.source}” brought no new post for ${duration.en}. Check its collector.`,
      zh: `数据源“${finding.source}”已有 ${duration.zh}没有新帖子，请检查采集程序。`,
    };
  }
  if (finding.kind === 'volume') {
    const [posts, usual] = [formatCount(finding.value), formatCount(finding.usual)];
    return {
      en: `${posts} posts in ${duration.en}, where about ${usual} are usual.`,
      zh: `${duration.zh}内有 ${posts} 条帖子，平时约为 ${usual} 条。`,
    };
  }
  const stance = STANCE_LABELS[finding.stance];
  const value = formatPercent(finding.value);
  if (finding.kind === 'shift') {
    const [usual, posts] = [formatPercent(finding.usual), formatCount(finding.posts)];
    const [en, zh] = finding.value > finding.usual ? ['rose', '升至'] : ['fell', '降至'];
    return {
      en: `${stance.en} ${en} from ${usual} to ${value} (${posts} posts in ${duration.en}).`,
      zh: `${stance.zh}占比从 ${usual} ${zh} ${value}（${duration.zh}内 ${posts} 条帖子）。`,
    };
  }
  const en = `${finding.direction} ${formatPercent(finding.share)}`;
  const zh = `${DIRECTIONS[finding.direction]} ${formatPercent(finding.share)}`;
  if (finding.kind === 'threshold') {
    const posts = formatCount(finding.posts);
    return {
      en: `${stance.en} is at ${value}, ${en} (${posts} posts in ${duration.en}).`,
      zh: `${stance.zh}占比为 ${value}，${zh}（${duration.zh}内 ${posts} 条帖子）。`,
    };
  }
  const range = `${formatPercent(finding.low)}–${formatPercent(finding.high)}`;
  return {
    en: `${stance.en} is forecast at ${value} within ${duration.en}, ${en} (80% interval ${range}).`,
    zh: `预计 ${duration.zh}内${stance.zh}占比为 ${value}，${zh}（80% 区间 ${range}）。`,
  };
}
