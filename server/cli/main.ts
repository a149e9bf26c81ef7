/** Declares every command. Each loads its code on demand, which keeps start-up short. */
import { Command, Option } from 'commander';
import { VERSION } from '../platform/version.ts';

const FILE_HELP = 'any supported file, or - for stdin';
const JSON_HELP = 'print JSON instead of a table';
const MODEL_HELP = 'a directory, or a name on Hugging Face (default: the bundled one)';

const modelOption = new Option('--model <model>', `a stance model: ${MODEL_HELP}`).env(
  'STANCEVANE_MODEL',
);

/** Aborts at the first SIGINT or SIGTERM. A second one ends the process immediately. */
function createShutdownSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}

const program = new Command('stancevane')
  .description('Where opinion on a topic stands, and where it is heading.')
  .version(VERSION)
  .showHelpAfterError('Add --help to see the usage.')
  .hook('preAction', (_, command) => {
    // Commands read --model as the setting that it overrides.
    process.env.STANCEVANE_MODEL = command.opts().model ?? process.env.STANCEVANE_MODEL ?? '';
  });

function addReadingCommand(name: string): Command {
  return program
    .command(name)
    .argument('<file>', 'CSV, TSV, JSON, JSON Lines or xlsx, also gzipped, or - for stdin')
    .option('--tz <zone>', 'the time zone of times without an offset, such as Asia/Shanghai')
    .option(
      '--map <field=column>',
      'the column that holds a field, such as text=Remarks; may be repeated',
      (pair, pairs: string[] = []) => [...pairs, pair],
    )
    .addOption(
      new Option('--date-order <order>', 'how to read 03/05/2024').choices(['dmy', 'mdy']),
    );
}

program
  .command('serve')
  .description('run the server and the dashboard')
  .addOption(modelOption)
  .action(async () => {
    const shutdownSignal = createShutdownSignal();
    await (await import('./serve.ts')).runServer(shutdownSignal);
  });

program
  .command('worker')
  .description('run scoring and forecast jobs from the RabbitMQ at AMQP_URL')
  .addOption(modelOption)
  .action(async () => {
    const shutdownSignal = createShutdownSignal();
    await (await import('./worker.ts')).runWorker(shutdownSignal);
  });

addReadingCommand('read')
  .description("print a file's posts as they would be stored, as JSON Lines")
  .action(async (file, options) => (await import('./read.ts')).printPosts(file, options));

addReadingCommand('import')
  .description('import a file, whether or not the server is running')
  .option('--source <name>', "the source to add to, created if missing (default: the file's name)")
  .action(async (file, options) => (await import('./import.ts')).importThroughApi(file, options));

program
  .command('score')
  .description("print each row's stance, as JSON Lines")
  .argument('<file>', FILE_HELP)
  .option('--target <target>', "the target of the stance (default: each row's own target)")
  .addOption(modelOption)
  .action(async (file, { target }) => (await import('./score.ts')).printScores(file, target));

program
  .command('analyze')
  .description("score a file's posts, and print their trend and its forecast")
  .argument('<file>', FILE_HELP)
  .requiredOption('--target <target>', 'the target of the stance')
  .option('--every <granularity>', '10m, 1h, 6h, 1d, 1w, 1mo… (default: to fit the data)')
  .option('--tz <zone>', "for buckets, and for times without an offset (default: the file's)")
  .option('--json', JSON_HELP)
  .addOption(modelOption)
  .action(async (file, options) => (await import('./analyze.ts')).printAnalysis(file, options));

program
  .command('forecast')
  .description('forecast the next two buckets of each series of counts in a file')
  .argument('<file>', 'a line for each series: {"name","step","points"}; or - for stdin')
  .action(async (file) => {
    const { forecastFile } = await import('../analytics/forecasts/forecast-file.ts');
    for await (const line of forecastFile(file, console.error)) console.log(JSON.stringify(line));
  });

program
  .command('simulate')
  .description('run the Hegselmann-Krause model on opinions, and classify the outcome')
  .argument('<file>', 'opinions from -1 to 1, one a line, or - for stdin')
  .requiredOption('--epsilon <distance>', 'the confidence bound, above 0 and up to 2')
  .action(async (file, options) => (await import('./simulate.ts')).printSimulation(file, options));

program
  .command('audience')
  .description('work with the audience model')
  .command('evaluate')
  .description('print the cross-validated accuracy of gender and age on labelled authors')
  .argument('<file>', 'labelled authors, or - for stdin')
  .option('--json', JSON_HELP)
  .addOption(
    new Option('--encoder <encoder>', `a BERT-family ONNX model: ${MODEL_HELP}`).env(
      'STANCEVANE_ENCODER',
    ),
  )
  .action(async (file, options) => (await import('./audience.ts')).printEvaluation(file, options));

program
  .command('backup')
  .description('write all data to one file, even while the server runs, and print its path')
  .argument('[to]', 'a new file, or a directory', '.')
  .action(async (destination) => (await import('./backup.ts')).runBackup(destination));

program
  .command('restore')
  .description('restore a backup into the data directory, while the server is stopped')
  .argument('<file>', 'a file from `stancevane backup`')
  .option('--replace', 'move the current store to backups/ in the data directory')
  .action(async (file, options) => (await import('./backup.ts')).runRestore(file, options));

program
  .command('reset-password')
  .description('give a user a new random password, and print it')
  .argument('<name>', "the user's name")
  .action(async (name) => (await import('./reset-password.ts')).resetPassword(name));

// A reader that closes the pipe early, such as `head`, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : 1),
);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`stancevane: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
