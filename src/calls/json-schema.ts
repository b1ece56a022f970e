// A chunk of its own: a page whose schemas are all zod never loads it.
export { Validator } from '@cfworker/json-schema';
