import { FILTER_LABELS, PHRASE_MESSAGES } from '../../../common/messages.ts';

export const ENGLISH = {
  title: (topic: string) => `${topic}: opinion report`,
  subtitle: (target: string, dates: string) => `Stance toward “${target}”, ${dates}`,
  generated: (time: string, zone: string) =>
    `Made with Stancevane on ${time}. Times are in ${zone}.`,
  synthetic: 'This topic holds synthetic sample posts. They are no real opinion.',
  sections: {
    summary: 'Summary',
    shares: 'Shares',
    trend: 'Trend',
    forecast: 'Forecast',
    dynamics: 'Opinion dynamics',
    sides: 'What sets each side apart',
    rising: 'Rising phrases',
    hot: 'Hot posts',
    method: 'Method',
  },

  noShares: 'No post in this period has a stance yet.',
  leads: (stance: string, share: string, range: string, posts: string) =>
    `${stance} is the largest side, at ${share} (95% interval ${range}). Posts with a stance: ${posts}.`,
  tied: (first: string, second: string, posts: string) =>
    `${first} and ${second} are too close to tell apart. Posts with a stance: ${posts}.`,
  delta: (stance: string, isIncrease: boolean, points: string) =>
    `${stance} ${isIncrease ? 'rose' : 'fell'} by ${points} points`,
  changed: (delta: string, now: string, before: string) =>
    `${delta} in ${now}, compared with ${before}.`,
  unchanged: (now: string, before: string) =>
    `Between ${before} and ${now}, no share changed by more than sampling explains.`,
  largestChange: (delta: string, period: string) =>
    `The sharpest step came in ${period}: ${delta}.`,
  risingPhrases: (phrases: string[]) =>
    `Rising phrases: ${phrases.map((phrase) => `“${phrase}”`).join(', ')}.`,
  forecast: (stance: string, share: string, range: string, period: string) =>
    `The forecast for ${period} puts ${stance} at ${share} (80% interval ${range}).`,
  unchecked:
    "These shares are the model's unchecked estimate. Their intervals allow for sampling, not for the model's errors.",
  corrected: (labels: string) =>
    `The summary's first figure is corrected for the model's errors with ${labels} randomly sampled labels. The trend, the changes and the forecast are uncorrected.`,

  stance: 'Stance',
  posts: 'Posts',
  share: "Model's share",
  correctedShare: 'Corrected share',
  interval: '95% interval',
  sampleSize: (size: string) => `Sample size: ${size}.`,
  chart: 'Lines are shares, bands their 95% intervals, and grey bars the number of posts.',
  chartForecast: 'Rings are the forecast, with its 80% interval.',
  period: 'Period',
  forecastHint: 'Shares, each with its 80% interval.',
  provisional: 'Some posts are not scored yet, so the forecast will still move.',
  backtest: (origins: number, error: string, baselineError: string) =>
    `Replayed from ${origins} earlier points of this topic, it missed by ${error} points on average; repeating the last value missed by ${baselineError}.`,
  noForecast: {
    timeout: 'There is no forecast: no worker answered in time.',
    'no-data': 'There is no forecast: no scored post comes shortly before its start.',
    'too-little-history': 'There is no forecast: the history is too short.',
  },

  outcome: { consensus: 'consensus', polarization: 'polarization', fragmentation: 'fragmentation' },
  simulated: (authors: string, epsilon: number, outcome: string, rounds: string) =>
    `If each of the ${authors} authors kept moving to the mean of the opinions within ${epsilon} of their own, on a scale from −1 to 1, the outcome would be ${outcome}. Rounds until it settles: ${rounds}. This is a simulation (Hegselmann–Krause), not a forecast.`,
  round: 'Round',
  fewAuthors: 'There are too few known authors to simulate.',

  ...PHRASE_MESSAGES.en,
  phrase: 'Phrase',
  thisSide: 'This side',
  others: 'Others',
  before: 'Before',
  now: 'Now',
  risingHint: (now: string, before: string) =>
    `The share of posts that use each phrase in ${now}, compared with ${before}.`,
  engagement: (score: string) => `Engagement ${score}`,
  hotHint: 'Engagement = likes + 2 × comments + 3 × reposts.',
  noEngagement: 'These posts came without likes, comments or reposts.',

  method: {
    target: 'Target',
    rule: 'Posts taken in',
    model: 'Model',
    filters: 'Filters',
    counting: 'Counting',
    stanceOrigin: 'Stance given by',
    excluded: 'Left out',
    sources: 'Newest post by source',
    privacy: 'People',
  },
  keywords: (query: string) => `Those that match “${query}”, and replies to them`,
  wholeSource: 'All of one source',
  column: (column: string, value: string) =>
    `Those whose “${column}” is “${value}”, and replies to them`,
  none: 'None',
  filters: FILTER_LABELS.en,
  noReposts: 'No reposts',
  countBy: {
    posts: 'Each post counts once.',
    authors: 'Each author counts once.',
    engagement: 'Each post weighs 1 plus its engagement.',
  },
  distinct: 'Copies of one text count once.',
  scoringOutcome: {
    scored: 'The model',
    adapter: "The topic's adapter",
    analyst: 'Analysts',
    pending: 'Not scored yet',
    empty: 'Nothing to judge',
    unreadable: 'In a language that the model does not read',
    failed: 'Scoring failed',
  },
  outsideChart: 'Counted in the shares, but outside the chart',
  pair: (name: string, value: string) => `${name}: ${value}`,
  masked:
    'Authors are not named, and @mentions are masked. A quoted text can still be searched for.',
  unmasked: 'Authors are not named, but @mentions are shown as they were written.',
  caveat:
    'The posts are what was collected. They are not a representative sample of any population.',
};
