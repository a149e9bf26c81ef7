import { buildPackage, installPackages } from './checkout.ts';

const DUPLICATE_SIGNAL_WINDOW_MS = 1000;
const parentPid = process.ppid;

installPackages();
buildPackage();

// npm forwards a signal that the terminal already sent here, and a second one would abort the drain.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, function ignoreDuplicate() {
    setTimeout(() => process.off(signal, ignoreDuplicate), DUPLICATE_SIGNAL_WINDOW_MS).unref();
  });
}

// npm starts this through a shell, and some shells exit on SIGTERM without forwarding it.
const parentTimer = setInterval(() => {
  if (process.ppid === parentPid) return;
  clearInterval(parentTimer);
  process.emit('SIGTERM');
}, 200).unref();

process.argv.splice(2, 0, 'serve');
await import(import.meta.resolve('../bin/stancevane.js'));
