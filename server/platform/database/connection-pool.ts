import type { DuckDBInstance } from '@duckdb/node-api';

/**
 * Connections to a database that is reopened after a fatal error, such as a checkpoint on a full
 * disk. DuckDB then refuses every query, though its write-ahead log still has every commit.
 */
export function createConnectionPool(
  initialInstance: DuckDBInstance,
  reopen?: () => Promise<DuckDBInstance>,
) {
  let instance = Promise.resolve(initialInstance);
  let fatalError: unknown;
  let leaseCount = 0;

  function recover(): void {
    // The failed instance must release the file lock first.
    if (leaseCount || !reopen) throw fatalError;
    fatalError = undefined;
    instance = close().then(reopen);
    instance.catch((error) => {
      fatalError = error;
    });
  }

  function close(): Promise<void> {
    return instance.then(
      (open) => open.closeSync(),
      () => {},
    );
  }

  /** Disposal rolls back an open transaction. */
  async function lease() {
    if (fatalError) recover();
    using stack = new DisposableStack();
    leaseCount++;
    stack.defer(() => leaseCount--);
    const connection = stack.adopt(await (await instance).connect(), (open) => open.closeSync());
    return Object.assign(stack.move(), { connection });
  }

  return {
    lease,
    reportError(error: unknown): void {
      if (error instanceof Error && error.message.startsWith('FATAL Error')) fatalError = error;
    },
    close() {
      reopen = undefined;
      return close();
    },
  };
}
