import { useEffect, useState } from 'react';
import { ApiError } from '../../common/api-client.ts';
import { api, refreshQueries } from '../components/api.ts';

const POLL_INTERVAL_MS = 2500;

/**
 * Refetches the active queries whenever the server's data version changes, and returns whether the
 * server is unreachable. The delay starts after the refetch, so a busy server is polled less often.
 */
export function useLiveRefresh(): boolean {
  const [isOffline, setOffline] = useState(false);
  useEffect(() => {
    let isStopped = false;
    let knownVersion: string | undefined;

    async function checkVersion() {
      try {
        const { version } = await api('GET /api/version');
        setOffline(false);
        const hasChanged = knownVersion !== undefined && knownVersion !== version;
        knownVersion = version;
        if (hasChanged) await refreshQueries({ cancelInFlight: false });
      } catch (error) {
        knownVersion = '';
        if (error instanceof ApiError && error.status === 401) await refreshQueries();
        else setOffline(true);
      }
    }

    void (async () => {
      while (!isStopped) {
        if (!document.hidden || knownVersion === undefined) await checkVersion();
        await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
      }
    })();
    return () => {
      isStopped = true;
    };
  }, []);
  return isOffline;
}
