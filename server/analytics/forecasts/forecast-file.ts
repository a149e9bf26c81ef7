import { AppError } from '../../../common/errors.ts';
import { MAX_HISTORY, MIN_HISTORY } from '../../../common/forecast.ts';
import { runForecast } from '../../../workers/jobs/forecast/run.ts';
import { readRecords } from '../../ingestion/files/read-records.ts';
import { createParseError, type RecordRow } from '../../ingestion/files/record-row.ts';
import { parseInput } from '../../platform/http/errors.ts';
import { buildHistory, formatForecastTime, series } from './series.ts';

function parseSeriesRow(row: RecordRow) {
  if ('problem' in row) throw createParseError(row.line, row.problem);
  try {
    const parsed = parseInput(series, row.record);
    return { ...parsed, history: buildHistory(parsed) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    const { field, localizedMessage } = error;
    throw createParseError(row.line, {
      en: `${field}: ${localizedMessage.en}`,
      zh: `${field}：${localizedMessage.zh}`,
    });
  }
}

/** Yields a forecast per series in `file`, in order. It is empty if the series is too short. */
export async function* forecastFile(file: string, warn: (message: string) => void) {
  let isEmpty = true;
  for await (const rows of readRecords(file)) {
    for (const row of rows) {
      isEmpty = false;
      const input = parseSeriesRow(row);
      const { points } = await runForecast({ history: input.history });
      if (!points.length) {
        const requirement = `${MIN_HISTORY} buckets with posts among the last ${MAX_HISTORY}`;
        warn(`Line ${row.line} has too little history: a forecast needs ${requirement}.`);
      }
      const forecast = points.map((point, index) => ({
        t: formatForecastTime(input, index + 1),
        ...point,
      }));
      yield { name: input.name, forecast };
    }
  }
  if (isEmpty) throw new AppError({ en: 'The file holds no series.', zh: '文件中没有序列。' });
}
