import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTime } from './time.ts';

const seeded = { seed: 4, numRuns: 300 };
const parseToIso = (value, zone = 'Asia/Shanghai', order = undefined) => {
  const time = parseTime(value, zone, order);
  return 'epochMs' in time ? new Date(time.epochMs).toISOString() : time.en;
};

test.each([
  '2024-03-05 20:30',
  '2024/3/5 20:30:00',
  '2024.03.05 20:30',
  '2024年3月5日 20:30',
  '2024年03月05日20时30分',
  '2024年3月5日 星期二 下午8:30',
  '2024/3/5 下午 8:30:00',
  '２０２４－０３－０５　２０：３０',
  '2024-03-05T12:30:00.000000Z',
  '2024-03-05 12:30:00 UTC',
  '2024-03-05 12:30:00+00',
  '2024-03-05 04:30:00 -0800',
  '2024-03-05T18:00+05:30',
  'Tue Mar 05 12:30:00 +0000 2024',
  'Tue, 05 Mar 2024 12:30:00 GMT',
  'Tue Mar 05 2024 20:30:00 GMT+0800 (China Standard Time)',
  'March 5th, 2024 at 8:30 p.m.',
  '5-Mar-24 20:30',
  '05.03.2024 20:30',
  '202403052030',
  20240305203000,
  1709641800,
  '1709641800.0',
  1709641800000,
  '1709641800000000',
  '1709641800000000000',
  '1.7096418E+9',
  45356.854166666664,
  new Date(1709641800000),
])('parses %s', (value) => expect(parseToIso(value)).toBe('2024-03-05T12:30:00.000Z'));

test.each([
  ['03/05/2024', /day or the month first/],
  ['2024-02-30', /not a date/],
  ['2024-03-05 25:00', /not a date/],
  ['2024-03-05 08:30 CST', /not a date/],
  ['5分钟前', /not a date/],
  ['03-05', /not a date/],
  ['1.70964E+12', /not a date/],
  ['1989-12-31', /before 1990/],
  ['0024-03-05', /before 1990/],
  [0, /before 1990/],
  [2024, /before 1990/],
  ['2999-01-01', /a year ahead/],
  [1e30, /a year ahead/],
])('rejects %s', (value, reason) => expect(parseToIso(value)).toMatch(reason));

test('noon and midnight on a 12-hour clock', () => {
  expect(parseToIso('3/5/2024 12:05 AM', 'UTC', 'mdy')).toBe('2024-03-05T00:05:00.000Z');
  expect(parseToIso('3/5/2024 12:05 PM', 'UTC', 'dmy')).toBe('2024-05-03T12:05:00.000Z');
});

const zones = fc.constantFrom('UTC', 'Asia/Shanghai', 'America/New_York', 'Australia/Lord_Howe');
const seconds = fc.integer({ min: Date.UTC(1990, 0, 3) / 1000, max: Date.UTC(2025, 0, 1) / 1000 });

/** Formats `time` in each of the supported styles. */
function formatTime(time) {
  const { year, month, day, hour, offset, epochMilliseconds } = time;
  const [date, clock] = time.toPlainDateTime().toString().split('T');
  const [, paddedMonth, paddedDay] = date.split('-');
  const minuteSecond = clock.slice(3);
  const getName = (options) => time.toPlainDate().toLocaleString('en-US', options);
  const shortDate = `${getName({ weekday: 'short' })} ${getName({ month: 'short' })} ${paddedDay}`;
  const clock12 = `${hour % 12 || 12}:${minuteSecond} ${hour < 12 ? 'AM' : 'PM'}`;
  return [
    `${date}T${clock}.000${offset}`,
    `${year}/${month}/${day} ${hour}:${minuteSecond}`,
    `${year}年${month}月${day}日 ${hour}:${minuteSecond}`,
    `${shortDate} ${clock} ${offset.replace(':', '')} ${year}`,
    `${getName({ month: 'long' })} ${day}, ${year} ${clock12}`,
    `${paddedDay}/${paddedMonth}/${year} ${clock}`,
    `${date}${clock}`.replace(/\D/g, ''),
    `${epochMilliseconds / 1000}`,
    `${epochMilliseconds}`,
  ];
}

test('any instant round-trips through any zone and format', async () => {
  await fc.assert(
    fc.property(seconds, zones, (second, zone) => {
      const time = Temporal.Instant.fromEpochMilliseconds(second * 1000).toZonedDateTimeISO(zone);
      // In the hour that repeats each autumn, a wall-clock time denotes two instants.
      const candidates = ['earlier', 'later']
        .map((disambiguation) => time.toPlainDateTime().toZonedDateTime(zone, { disambiguation }))
        .map(({ epochMilliseconds }) => new Date(epochMilliseconds).toISOString());
      for (const text of formatTime(time)) {
        expect(candidates).toContain(parseToIso(text, zone, 'dmy'));
      }
    }),
    seeded,
  );
});

test('times around a daylight saving transition', () => {
  expect(parseToIso('2024-03-10 01:59', 'America/New_York')).toBe('2024-03-10T06:59:00.000Z');
  expect(parseToIso('2024-03-10 03:00', 'America/New_York')).toBe('2024-03-10T07:00:00.000Z');
});

test('accepts a zone alias that Intl supports and Temporal does not', () => {
  expect(parseToIso('2024-03-10 03:00', 'PST')).toBe('2024-03-10T10:00:00.000Z');
});

test('skipped and repeated hours resolve as in stores of format 1', () => {
  expect(parseToIso('2024-03-10 02:30', 'America/New_York')).toBe('2024-03-10T07:30:00.000Z');
  expect(parseToIso('2024-11-03 01:30', 'America/New_York')).toBe('2024-11-03T05:30:00.000Z');
  expect(parseToIso('2024-03-31 02:30', 'Europe/Berlin')).toBe('2024-03-31T01:30:00.000Z');
  expect(parseToIso('2024-10-27 02:30', 'Europe/Berlin')).toBe('2024-10-27T01:30:00.000Z');
});

test('any other input is rejected or yields a plausible time', async () => {
  const token = fc.constantFrom(
    ...'2024 03 5 13 00 - / . : T Z + 年 月 日 mar pm e'.split(' '),
    ' ',
  );
  const timeLike = fc.string({ unit: token, maxLength: 14 });
  await fc.assert(
    fc.property(
      fc.oneof(timeLike, fc.string({ unit: 'binary' }), fc.double()),
      zones,
      (value, zone) => {
        const time = parseTime(value, zone);
        if (!('epochMs' in time)) return time.en.isWellFormed();
        return Number.isInteger(time.epochMs) && time.epochMs > Date.UTC(1989, 11, 30);
      },
    ),
    { ...seeded, numRuns: 3000 },
  );
});
