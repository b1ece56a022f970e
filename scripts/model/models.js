// The models that `npm run model` knows by a short name.
import { fileURLToPath } from 'node:url';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

export const DEFAULT_MODEL = 'qwen3-4b';

/**
 * `gguf` is a Hugging Face repository that llama.cpp downloads itself. `safetensors` is one that is converted here;
 * `preTokenizer` is llama.cpp's name for the way its tokenizer splits text.
 */
const MODELS = {
  'qwen3-4b': { gguf: 'Qwen/Qwen3-4B-GGUF:Q4_K_M' },
  'smollm3-3b': {
    safetensors: 'HuggingFaceTB/SmolLM3-3B',
    preTokenizer: 'smaug-bpe',
    quantisation: 'Q4_0',
    template: beside('smollm3-3b.jinja'),
  },
  // This one is for tests. It is too small to be of use.
  'smollm2-135m': {
    safetensors: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    preTokenizer: 'smollm',
    quantisation: 'Q8_0',
    template: beside('smollm2-135m.jinja'),
  },
};

export const MODEL_NAMES = Object.keys(MODELS);

/** The model of that short name, or the GGUF repository `owner/name:quantisation`. Throws for anything else. */
export function modelNamed(given) {
  const name = given.toLowerCase();
  if (MODEL_NAMES.includes(name)) return { name, ...MODELS[name] };
  if (/^[\w.-]+\/[\w.-]+(:\w+)?$/.test(given)) return { name: given, gguf: given };
  throw new Error(
    `There is no model "${given}". Name one of ${MODEL_NAMES.join(', ')}, or a GGUF repository as owner/name.`,
  );
}

export function downloadAdvice({ name }) {
  const other = name === 'smollm3-3b' ? DEFAULT_MODEL : 'smollm3-3b';
  return `If Hugging Face refuses it or is out of reach, set HF_ENDPOINT to a mirror, or try: npm run model -- ${other}`;
}
