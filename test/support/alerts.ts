import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { HOUR_MS } from '../../common/time.ts';

let nextPostId = 0;

/** Scored posts for consecutive hours up to `end`. `hours` holds `[postCount, againstShare]`. */
export function generateHourlyPosts(hours, end = Date.now()) {
  return hours.flatMap(([postCount, againstShare], hourIndex) =>
    Array.from({ length: postCount }, (_, index) => ({
      id: `h${++nextPostId}`,
      text: `trams ${nextPostId}`,
      author: `author-${nextPostId % 97}`,
      postedAt: new Date(
        end - (hours.length - hourIndex - (index + 0.5) / postCount) * HOUR_MS,
      ).toISOString(),
      stance: (index * 0.618034) % 1 < againstShare ? 'against' : index % 2 ? 'favor' : 'neutral',
    })),
  );
}

export const repeatHour = (hourCount, postCount, againstShare) =>
  Array(hourCount).fill([postCount, againstShare]);

/** A mock webhook on loopback. It records each request in `requests` and returns `response`. */
export async function startWebhookServer() {
  const server = createServer(async (req, res) => {
    const raw = await text(req);
    const url = new URL(req.url, webhook.url);
    webhook.requests.push({ url, headers: req.headers, raw, body: JSON.parse(raw) });
    const { status = 200, headers, body = { code: 0, errcode: 0 } } = webhook.response;
    res.writeHead(status, headers).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const webhook = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    response: {},
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return webhook;
}
