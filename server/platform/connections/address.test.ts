import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mongoAddress, redisAddress, resolveAccess } from './address.ts';
import { describeConnectionError } from './clients.ts';

test('no part of a password stays in the address, escaped or not', async () => {
  const property = fc.property(fc.string({ minLength: 1 }), (password) => {
    const url = 'mongodb://a:1,b:2/?authSource=admin';
    const resolveWithPassword = (text) =>
      resolveAccess({ url: url.replace('//', () => `//me:${text}@`) });
    expect(resolveWithPassword(password).url).toBe(url);
    expect(resolveWithPassword(encodeURIComponent(password))).toEqual({
      url,
      login: { username: 'me', password },
    });
  });
  await fc.assert(property, { seed: 4 });
});

test('Redis user info without a colon is the password', () => {
  expect(resolveAccess({ url: 'redis://secret@db/1' })).toEqual({
    url: 'redis://db/1',
    login: { password: 'secret' },
  });
});

test.each([
  ['mongodb+srv://me:pw@cluster.example/?retryWrites=true&w=majority&appName=A', true],
  ['mongodb://[::1]:27017', true],
  ['mongodb://db/?tlsCAFile=ca.pem', false],
  ['mongodb://db/?proxyHost=other', false],
  ['mongodb://db/?authMechanism=MONGODB-AWS', false],
  ['mongodb://%2Ftmp%2Fdb.sock', false],
  ['mongodb://me:secret', false],
  ['db:27017', false],
])('the MongoDB address %s is accepted: %s', (url, isAccepted) => {
  expect(mongoAddress.shape.url.safeParse(url).success).toBe(isAccepted);
});

test('a Redis address accepts no options, which could contain a password or another host', () => {
  expect(redisAddress.safeParse({ url: 'rediss://db:6380/2' }).success).toBe(true);
  expect(redisAddress.safeParse({ url: 'redis://db?password=x' }).success).toBe(false);
});

test('an error message never contains the login', () => {
  const login = { username: 'ann', password: 'hunter2' };
  const echoes = [
    'ERR ann hunter2 refused',
    "ERR unknown command, with args beginning with: 'hunt",
  ];
  for (const echo of echoes)
    expect(describeConnectionError(new Error(echo), login).zh).not.toMatch(/ann|hunt/);
});
