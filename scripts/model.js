// `npm run model`: serves a local model until it is interrupted.
import { DEFAULT_MODEL, MODEL_NAMES } from './model/models.js';
import { startModel } from './model/server.js';

const USAGE = `npm run model -- [model] [flags of llama-server]

The model is one of ${MODEL_NAMES.join(', ')}, or a GGUF repository on Hugging Face as owner/name:quantisation.
Default: ${DEFAULT_MODEL}.`;

async function serve(words) {
  if (words.includes('--help')) return console.log(USAGE);
  const [given, ...flags] = words[0]?.startsWith('-') === false ? words : [DEFAULT_MODEL, ...words];
  // Exiting stops the server too.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  console.log(`Starting ${given}. Its weights are downloaded at first use.`);
  const { name, url, exited } = await startModel(given, { flags });
  console.log(`
${name} is at ${url}. In another terminal:

  export OPENAI_BASE_URL=${url} OPENAI_MODEL=${name} ACTION_TOOLS=1
  npm start       # the demo
  npm run eval    # the evaluation`);
  throw new Error(`${await exited}\nllama-server has stopped.`);
}

await serve(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
