export async function measureDuration(call: () => Promise<unknown>): Promise<number> {
  const startTime = performance.now();
  await call();
  return performance.now() - startTime;
}

export function summarizeLatencies(latencies: number[]) {
  const sorted = latencies.toSorted((a, b) => a - b);
  const getQuantile = (q: number) => Math.round(sorted[Math.ceil(q * sorted.length) - 1] ?? 0);
  return { 'p50 ms': getQuantile(0.5), 'p95 ms': getQuantile(0.95), 'max ms': getQuantile(1) };
}
