import { z } from 'zod';
import type { App } from '../../../platform/app.ts';
import { defineRoute } from '../../../platform/http/route.ts';
import { idParams } from '../../../platform/http/schemas.ts';
import { listDeliveries, splitNotification } from './outbox.ts';
import { channel, channelSettings, delivery, destination } from './schema.ts';
import { sendNotification } from './send.ts';
import {
  createChannel,
  deleteChannel,
  getChannel,
  listChannels,
  updateChannel,
} from './stored-channels.ts';

const TEST_NOTIFICATION = {
  title: { en: 'Stancevane test', zh: '风向标测试' },
  text: {
    en: 'This channel works. Alerts will arrive here.',
    zh: '此渠道可用，预警将发送到这里。',
  },
  data: { type: 'test' },
};

export const createChannelRoutes = ({ store }: App) => ({
  'GET /api/channels': defineRoute({
    role: 'admin',
    summary: 'List the channels that alerts and daily briefs go to, without their secrets',
    response: z.array(channel),
    handle: () => listChannels(store),
  }),
  'POST /api/channels': defineRoute({
    role: 'admin',
    summary: 'Add a channel',
    body: channelSettings.extend({ destination }),
    response: channel,
    handle: ({ user, body }) => store.write((tx) => createChannel(tx, user, body)),
  }),
  'PUT /api/channels/:id': defineRoute({
    role: 'admin',
    summary: "Replace a channel's settings. Without a destination, the stored one is kept.",
    params: idParams,
    body: channelSettings.extend({ destination: destination.optional() }),
    response: channel,
    handle: ({ user, params, body }) =>
      store.write((tx) => updateChannel(tx, user, params.id, body)),
  }),
  'DELETE /api/channels/:id': defineRoute({
    role: 'admin',
    summary: 'Delete a channel and its pending messages',
    params: idParams,
    handle: ({ user, params }) => store.write((tx) => deleteChannel(tx, user, params.id)),
  }),
  'POST /api/channels/:id/test': defineRoute({
    role: 'admin',
    summary: 'Send a test message now. A failure returns 502 with its reason.',
    params: idParams,
    async handle({ params }) {
      const target = await getChannel(store, params.id);
      const payloads = splitNotification(target, TEST_NOTIFICATION);
      for (const payload of payloads) await sendNotification(target.destination, 0, payload);
    },
  }),
  'GET /api/deliveries': defineRoute({
    role: 'admin',
    summary: 'The latest 100 messages to channels, with their delivery states',
    response: z.array(delivery),
    handle: () => listDeliveries(store),
  }),
});
