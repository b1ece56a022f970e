// zod tries `new Function` whenever a schema is made, which a page's Content Security Policy reports as a violation.
// This module turns that off. Import it before AG-UI's packages, which make their schemas as they load.
import { config } from 'zod/v4/core';

const { jitless } = config();
config({ jitless: true });

/** Gives the setting back, since the host's own zod shares it. */
export const restoreZodConfig = (): void => void config({ jitless });
