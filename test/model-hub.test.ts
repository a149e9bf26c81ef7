import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { locateModel } from '../workers/jobs/stance/locate.ts';
import { fromJsonLines, runCli } from './support/cli.ts';

const NAME = 'example/tiny';
const [FIRST_COMMIT, SECOND_COMMIT] = ['a'.repeat(40), 'b'.repeat(40)];
const CONFIGS = { 'config.json': '{}', 'tokenizer.json': '{}', 'tokenizer_config.json': '{}' };

async function startHttpServer(handleRequest) {
  const server = createServer(handleRequest).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}

/** The mock's state. `intercept` returns a truthy value when it has handled the request. */
let hub;
let cacheDirectory;

function handleHubRequest(request, response) {
  hub.requests.push({ url: request.url, authorization: request.headers.authorization });
  if (hub.intercept?.(request, response)) return;
  if (request.url === `/api/models/${NAME}/revision/main`) {
    const siblings = Object.keys(hub.files).map((rfilename) => ({ rfilename }));
    return response.end(JSON.stringify({ sha: hub.commit, siblings }));
  }
  const content = hub.files[request.url.replace(`/${NAME}/resolve/${hub.commit}/`, '')];
  response.writeHead(content === undefined ? 404 : 200).end(content);
}

beforeEach(async () => {
  const files = { ...CONFIGS, 'onnx/model.onnx': 'fp32', 'onnx/model_quantized.onnx': 'int8' };
  hub = { ...(await startHttpServer(handleHubRequest)), commit: FIRST_COMMIT, files, requests: [] };
  cacheDirectory = await mkdtemp(join(tmpdir(), 'stancevane-hub-'));
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  vi.stubEnv('HF_HUB_CACHE', cacheDirectory);
  vi.stubEnv('HF_TOKEN', '');
  vi.stubEnv('HF_HUB_OFFLINE', '');
  vi.spyOn(console, 'error').mockImplementation(() => {});
});

afterEach(async () => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  await rm(cacheDirectory, { recursive: true });
});

const listCachedFiles = () => readdir(cacheDirectory, { recursive: true });
const readGraph = ({ directory, graphFile }) => readFile(join(directory, graphFile), 'utf8');

function truncateGraph(request, response) {
  if (!request.url.endsWith('.onnx')) return false;
  response.writeHead(200, { 'content-length': 100 }).write('part', () => response.destroy());
  return true;
}

test('downloads the preferred graph and the configuration from one commit, once', async () => {
  const model = await locateModel(NAME);
  expect(model).toEqual({
    directory: join(cacheDirectory, 'models--example--tiny', 'snapshots', FIRST_COMMIT),
    graphFile: 'onnx/model_quantized.onnx',
    id: expect.stringMatching(/^tiny@/),
  });
  expect(await locateModel(NAME)).toEqual(model);
  const downloads = hub.requests.filter(({ url }) => url.includes(`/resolve/${FIRST_COMMIT}/`));
  expect(downloads).toHaveLength(4);
});

test('uses the cached model when the hub is unreachable', async () => {
  const model = await locateModel(NAME);
  hub.stop();
  expect(await locateModel(NAME)).toEqual(model);
  expect(console.error).toHaveBeenLastCalledWith(expect.stringContaining('Using the cached'));
});

test('sends no request with HF_HUB_OFFLINE', async () => {
  const model = await locateModel(NAME);
  hub.requests = [];
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await locateModel(NAME)).toEqual(model);
  await expect(locateModel('example/other')).rejects.toThrow(/HF_HUB_OFFLINE is set/);
  expect(hub.requests).toEqual([]);
});

test('switches to a new commit only when its download is complete', async () => {
  const model = await locateModel(NAME);
  hub.commit = SECOND_COMMIT;
  hub.files = { ...CONFIGS, 'model.onnx': 'retrained' };
  hub.intercept = truncateGraph;
  expect(await locateModel(NAME)).toEqual(model);
  hub.intercept = undefined;
  const updated = await locateModel(NAME);
  expect(await readGraph(updated)).toBe('retrained');
  hub.stop();
  expect(await locateModel(NAME)).toEqual(updated);
});

test('a truncated download fails, leaves no partial file, and can be retried', async () => {
  hub.intercept = truncateGraph;
  await expect(locateModel(NAME)).rejects.toThrow(/its download failed/);
  expect((await listCachedFiles()).filter((file) => file.includes('.onnx'))).toEqual([]);
  hub.intercept = undefined;
  expect(await readGraph(await locateModel(NAME))).toBe('int8');
});

test('concurrent first downloads all get the complete model', async () => {
  hub.files['onnx/model_quantized.onnx'] = 'x'.repeat(2 ** 22);
  const models = await Promise.all([1, 2, 3, 4].map(() => locateModel(NAME)));
  expect(models).toEqual(Array(4).fill(await locateModel(NAME)));
  expect(await readGraph(models[0])).toHaveLength(2 ** 22);
  expect((await listCachedFiles()).join()).not.toContain('incomplete');
});

test('sends HF_TOKEN to the endpoint, but not to the origin that it redirects to', async () => {
  const storage = await startHttpServer((request, response) =>
    response.end(`authorization: ${request.headers.authorization}`),
  );
  hub.intercept = (request, response) => {
    if (request.headers.authorization !== 'Bearer hf_test') return response.writeHead(401).end();
    return (
      request.url.endsWith('.onnx') && response.writeHead(302, { location: storage.url }).end()
    );
  };
  await expect(locateModel(NAME)).rejects.toThrow(/HTTP 401.*HF_TOKEN/);
  vi.stubEnv('HF_TOKEN', 'hf_test');
  expect(await readGraph(await locateModel(NAME))).toBe('authorization: undefined');
});

test('rejects an unknown name, a repository without a graph, and an invalid commit', async () => {
  await expect(locateModel('example/unknown')).rejects.toThrow(/not a directory.*HTTP 404/);
  hub.files = CONFIGS;
  await expect(locateModel(NAME)).rejects.toThrow(/has no onnx\/model_quantized.onnx/);
  hub.commit = '../main';
  await expect(locateModel(NAME)).rejects.toThrow(/no valid commit hash/);
  expect(await listCachedFiles()).toEqual([]);
});

test('score --model NAME prints only data to stdout, and runs again offline', async () => {
  const { directory, graphFile } = await locateModel();
  for (const file of [graphFile, ...Object.keys(CONFIGS)]) {
    hub.files[file] = await readFile(join(directory, file));
  }
  const input = '{"text":"The new trams are wonderful."}';
  const runScore = () => runCli(['score', '-', '--target', 'trams', '--model', NAME], { input });
  const first = await runScore();
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('Downloading') });
  expect(fromJsonLines(first.stdout)).toMatchObject([{ stance: 'favor' }]);
  hub.stop();
  expect(await runScore()).toMatchObject({ code: 0, stdout: first.stdout });
});
