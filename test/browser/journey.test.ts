import { Redis } from 'ioredis';
import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { STANCES } from '../../common/stances.ts';
import { loadSampleTopics } from '../../server/ingestion/sample/generate.ts';
import { clickTrendBucket, createTextReader, startBrowser } from '../support/browser.ts';
import { fromJsonLines, runCli, startCli, toJsonLines } from '../support/cli.ts';
import { startTestServer } from '../support/server.ts';
import { isAnyProgramMissing, startMongo, startRabbit, startRedis } from '../support/services.ts';

const TARGET = 'the congestion charge';
const [english] = await loadSampleTopics();
const DAYS = 8;

/** Ten posts a day, whose stance shifts from favor to against. */
const POSTS = Array.from({ length: 10 * DAYS }, (_, index) => {
  const day = Math.floor(index / 10);
  const stance = index % 10 > day ? 'favor' : 'against';
  return {
    id: `journey-${index}`,
    text: `${english[stance][index % 70]} #journey`,
    postedAt: new Date(Date.UTC(2018, 4, 1 + day, 8 + (index % 10))).toISOString(),
  };
});

describe.skipIf(isAnyProgramMissing('chromium', 'mongod', 'redis-server', 'rabbitmq-server'))(
  'end to end, from collectors to the pie chart',
  () => {
    let browser, mongo, redis, rabbit, server, worker;
    beforeAll(async () => {
      [browser, mongo, redis, rabbit] = await Promise.all([
        startBrowser(),
        startMongo(),
        startRedis(),
        startRabbit(),
      ]);
      server = await startTestServer({
        env: { AMQP_URL: rabbit.url, STANCEVANE_FORECAST_TIMEOUT_MS: '8000' },
      });
      worker = startCli(['worker'], { env: { AMQP_URL: rabbit.url } });
    });
    afterAll(async () => {
      worker?.child.kill('SIGKILL');
      await Promise.all([browser?.stop(), server?.stop()]);
      await Promise.all([mongo, redis, rabbit].map((service) => service?.stop()));
    });

    test('posts in MongoDB and Redis, scored over RabbitMQ, produce each of the three outcomes', {
      timeout: 240_000,
    }, async () => {
      const mongoClient = new MongoClient(mongo.url);
      await mongoClient
        .db('crawl')
        .collection('posts')
        .insertMany(structuredClone(POSTS.filter((_, index) => index % 2)));
      await mongoClient.close();
      const redisClient = new Redis(redis.url);
      await redisClient.rpush(
        'crawl:items',
        ...POSTS.filter((_, index) => !(index % 2)).map((post) => JSON.stringify(post)),
      );
      await redisClient.quit();

      for (const connection of [
        { kind: 'mongodb', url: mongo.url, database: 'crawl', collection: 'posts' },
        { kind: 'redis', url: redis.url, key: 'crawl:items' },
      ]) {
        await server.getClient('operator')('POST /api/live-sources', {
          body: { name: connection.kind, connection },
        });
      }
      const rule = { kind: 'keywords', query: '#journey' };
      await server.api('POST /api/topics', {
        body: { name: 'Charge', target: TARGET, timeZone: 'UTC', rule },
      });
      const expected = fromJsonLines(
        (await runCli(['score', '-', '--target', TARGET], { input: toJsonLines(POSTS) })).stdout,
      );
      await expect
        .poll(async () => (await server.api('GET /api/scoring')).topics[0].scored, {
          timeout: 90_000,
        })
        .toBe(POSTS.length);

      const page = await browser.openPage(server, '/trend?every=1d', {
        role: 'analyst',
        language: 'zh',
      });
      await expect.poll(createTextReader(page, 'outcome')).toBe('曲线更新完成');
      const pies = [];
      for (const day of [0, DAYS - 1]) {
        await clickTrendBucket(page, day);
        for (const stance of STANCES) {
          const posts = expected
            .slice(10 * day, 10 * day + 10)
            .filter((line) => line.stance === stance);
          await expect
            .poll(createTextReader(page, `actual-${stance}`))
            .toBe(`${10 * posts.length}.0%`);
        }
        await page.getByText(POSTS[10 * day].text).waitFor();
        pies.push(await createTextReader(page, 'pie')());
      }
      expect(pies[1]).not.toBe(pies[0]);

      await page.goto('/trend?from=2020-01-01&to=2020-01-31');
      await expect.poll(createTextReader(page, 'outcome')).toBe('该时段没有数据，请重新选择！');

      worker.child.kill('SIGTERM');
      await worker.closed;
      await page.goto('/trend?every=1d');
      await expect.poll(createTextReader(page, 'outcome')).toBe('预测模块超时，请联系预测人员');
      await page.getByText(POSTS.at(-1).text).waitFor();
    });
  },
);
