import type { z } from 'zod';
import type { stanceAggregate } from '../../analytics/trends/schema.ts';

type Aggregate = z.input<typeof stanceAggregate>;

export const AGGREGATE_COLUMNS = {
  favor: { zh: '支持数' },
  neutral: { zh: '中立数' },
  against: { zh: '反对数' },
  favorShare: { zh: '支持占比' },
  neutralShare: { zh: '中立占比' },
  againstShare: { zh: '反对占比' },
  sampleSize: { zh: '样本量' },
  favorLow: { zh: '支持下限' },
  favorHigh: { zh: '支持上限' },
  neutralLow: { zh: '中立下限' },
  neutralHigh: { zh: '中立上限' },
  againstLow: { zh: '反对下限' },
  againstHigh: { zh: '反对上限' },
  pending: { zh: '待评分' },
  unjudged: { zh: '无法判断' },
};

export const PERIOD_COLUMNS = {
  t: { zh: '开始', kind: 'time' },
  end: { zh: '结束', kind: 'time' },
} as const;

export const roundShare = (share?: number) => share && Number(share.toFixed(4));

export function addShareCells<Row extends Pick<Aggregate, 'shares' | 'interval'>>(row: Row) {
  const { shares, interval } = row;
  return {
    ...row,
    favorShare: roundShare(shares?.favor),
    neutralShare: roundShare(shares?.neutral),
    againstShare: roundShare(shares?.against),
    favorLow: roundShare(interval?.low.favor),
    favorHigh: roundShare(interval?.high.favor),
    neutralLow: roundShare(interval?.low.neutral),
    neutralHigh: roundShare(interval?.high.neutral),
    againstLow: roundShare(interval?.low.against),
    againstHigh: roundShare(interval?.high.against),
  };
}

/** Flattens the aggregate in `row` to the keys of `AGGREGATE_COLUMNS`. */
export function addAggregateCells<Row extends Aggregate>(row: Row) {
  return { ...addShareCells(row), ...row.counts };
}
