import { buildPackage } from './checkout.ts';

buildPackage({ force: !process.argv.includes('--if-stale') });
