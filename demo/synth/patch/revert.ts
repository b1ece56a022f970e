import { sameCable, type Cable, type Module, type Patch } from './modules.js';
import { canvasReducers, withModule } from './reducers.js';

const { connect, disconnect, removeModule, setParameter } = canvasReducers;

const moduleIn = ({ modules }: Patch, id: string): Module | undefined => modules.find((each) => each.id === id);
const holds = ({ cables }: Patch, cable: Cable): boolean => cables.some((each) => sameCable(each, cable));

/** Takes the step from `before` to `after` out of `patch`, and keeps the edits made since. Throws where they clash. */
export function revert(patch: Patch, before: Patch, after: Patch): Patch {
  if (JSON.stringify(patch) === JSON.stringify(after)) return before;

  for (const cable of after.cables) {
    if (!holds(before, cable) && holds(patch, cable)) patch = disconnect(patch, cable).state;
  }
  for (const { id } of after.modules) {
    if (!moduleIn(before, id) && moduleIn(patch, id)) patch = removeModule(patch, { module: id }).state;
  }
  for (const module of before.modules) {
    const kept = moduleIn(after, module.id);
    if (!kept) patch = withModule(patch, module);
    for (const [parameter, value] of Object.entries(module.parameters)) {
      if (!kept || kept.parameters[parameter] === value) continue;
      patch = setParameter(patch, { module: module.id, parameter, value }).state;
    }
  }
  for (const cable of before.cables) {
    if (!holds(after, cable) && !holds(patch, cable)) patch = connect(patch, cable).state;
  }
  return patch;
}
