/** The only attributes that can be trained; other columns of a file are ignored. */
export const ATTRIBUTES = ['gender', 'age'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];
export type PerAttribute<Value> = Partial<Record<Attribute, Value>>;

export const MEMBERS = ['lr', 'svm', 'encoder'] as const;
export type Member = (typeof MEMBERS)[number];

/** Cross-validated accuracy, from 0 to 1. */
export interface AccuracyScores extends Record<Member, number> {
  majority: number;
  ensemble: number;
  weights: Record<Member, number>;
  /** The number of training authors in each class. */
  classes: Record<string, number>;
  /** The ensemble beats the majority class with statistical significance. */
  usable: boolean;
}

/** A class with fewer authors cannot be cross-validated, and is left out. */
export const MIN_AUTHORS_PER_CLASS = 10;
