import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeScores } from '../classifiers/softmax.ts';
import { trainSvm } from '../classifiers/svm.ts';
import { createVectorizer, extractTerms, fitVocabulary } from './tfidf.ts';

test('the row of any text in the vocabulary has a norm of at most 1', async () => {
  const property = fc.property(fc.string({ unit: 'grapheme', maxLength: 60 }), (text) => {
    const terms = extractTerms(text);
    const { values } = createVectorizer(fitVocabulary([terms, terms]))(terms);
    // A text may have no word, or no bigram.
    expect([0.4, 0.8, 1]).toContainEqual(expect.closeTo(Math.hypot(...values) ** 2, 5));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('mentions and links produce no terms', () => {
  const terms = extractTerms('thanks @ann https://a.example/1');
  expect(terms).toEqual(extractTerms('thanks @bob www.b.example'));
});

test('an SVM on its rows separates three classes, in both languages', () => {
  const texts = ['电影好看', '真的好看', 'so boring', 'boring film', '哪天上映', '何时上映'];
  const vocabulary = fitVocabulary(texts.map(extractTerms));
  const buildRow = (text) => createVectorizer(vocabulary)(extractTerms(text));
  const features = vocabulary.slots.length;
  const labels = [0, 0, 1, 1, 2, 2];
  const svm = trainSvm({ rows: texts.map(buildRow), labels, classes: 3, features, cost: 1 });
  const predictions = ['太好看了', 'BORING!', '快上映吧'].map((text) =>
    computeScores(svm, buildRow(text)).findIndex((score) => score > 0),
  );
  expect(predictions).toEqual([0, 1, 2]);
});
