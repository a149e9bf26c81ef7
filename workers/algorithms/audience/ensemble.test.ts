import { expect, test } from 'vitest';
import { createRange } from '../math/matrix.ts';
import { fitVoteWeights } from './ensemble.ts';

test('the weights converge to the maximum-likelihood mixture', () => {
  // Only one member is correct for each author, so the optimal weights are the members' shares.
  const correctMembers = [0, 0, 1, 2, 2, 2, 2, 2, 2, 2];
  const authors = createRange(1000).map((index) =>
    createRange(3).map((member) => +(member === correctMembers[index % 10])),
  );
  const expected = [0.2, 0.1, 0.7].map((weight) => expect.closeTo(weight, 2));
  expect(fitVoteWeights(authors)).toEqual(expected);
});

test('members that agree keep equal weights', () => {
  const weights = fitVoteWeights(createRange(50).map(() => [0.7, 0.7, 0.7]));
  expect(weights).toEqual(createRange(3).map(() => expect.closeTo(1 / 3, 9)));
});
