import { expect, test } from 'vitest';
import { dateOrTime, parseRangeEnd, parseRangeStart } from './filter.ts';

test.each([
  ['2024-03-05', 'Asia/Shanghai', '2024-03-04T16:00Z', '2024-03-05T16:00Z'],
  ['2024-03-10', 'PST', '2024-03-10T08:00Z', '2024-03-11T07:00Z'],
  ['2018-11-04', 'America/Sao_Paulo', '2018-11-04T03:00Z', '2018-11-05T02:00Z'],
  ['2024-03-05', '+14:00', '2024-03-04T10:00Z', '2024-03-05T10:00Z'],
  ['2024-03-05T08:30', 'Asia/Shanghai', '2024-03-05T00:30Z'],
  ['2024-03-05T08:30:00.000Z', 'Asia/Shanghai', '2024-03-05T08:30Z'],
  ['2024-03-05T08:30-05:00', 'Asia/Shanghai', '2024-03-05T13:30Z'],
  ['2024-03-05T08:30[Asia/Tokyo]', 'UTC', '2024-03-04T23:30Z'],
  ['2024-03-05T24:00', 'UTC', '2024-03-06T00:00Z'],
])('%s in %s starts at %s', (text, zone, start, end = start) => {
  expect(dateOrTime.safeParse(text).success).toBe(true);
  expect([parseRangeStart(text, zone), parseRangeEnd(text, zone)]).toEqual(
    [start, end].map(Date.parse),
  );
});

test.each(['2024-02-30', '2024-03', '2024-03-05 08:30', '2024-03-05T24:30', '0001-01-01'])(
  '%s is refused',
  (text) => {
    expect(dateOrTime.safeParse(text).success).toBe(false);
  },
);
