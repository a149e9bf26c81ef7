/** With fewer sample labels than this, shares are not corrected. */
export const MIN_LABELS_TO_CORRECT = 50;
export const MIN_LABELS_TO_ADAPT = 100;
/** For one wording of a topic's target. */
export const MAX_SAMPLE_SIZE = 5000;
export const MAX_IMPORT_ROWS = 100_000;

/** None is over a day, so that posts that are days old cannot trigger an alert. */
export const ALERT_WINDOWS = ['10m', '30m', '1h', '2h', '6h', '12h', '1d'] as const;

export const ALERT_LIMITS = {
  share: { min: 0.01, max: 0.99, defaultValue: 0.5 },
  minChange: { min: 0.01, max: 0.9, defaultValue: 0.13 },
  factor: { min: 1.5, max: 100, defaultValue: 3 },
  hours: { min: 0.1, max: 720, defaultValue: 6 },
};
