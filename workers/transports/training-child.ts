/** The entry point of a training process. */
import { createTrainingTasks } from '../jobs/training/tasks.ts';
import { sendToParent, serveParent } from './ipc.ts';

serveParent(createTrainingTasks((progress) => sendToParent({ progress })));
