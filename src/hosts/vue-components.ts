// Finds the components of Element Plus and Ant Design Vue in a rendered tree, without importing either library.
import type { ComponentInternalInstance, VNode } from 'vue';

export type Instance = ComponentInternalInstance;

/** `ElSelect` and `ASelect` are both `Select`. The two libraries' inner components have no kind. */
export const kindOf = ({ type }: Instance): string => /^(?:El|A)([A-Z].*)/.exec(type.name ?? '')?.[1] ?? '';

function instancesIn(node: unknown): Instance[] {
  if (Array.isArray(node)) return node.flatMap(instancesIn);
  const { component, suspense, children } = (node ?? {}) as Partial<VNode>;
  if (component) return [component, ...instancesIn(component.subTree)];
  return suspense || Array.isArray(children) ? instancesIn(suspense?.activeBranch ?? children) : [];
}

/** The components inside `parent` whose kind matches, outermost first. */
export const componentsIn = (parent: Instance, kind: RegExp): Instance[] =>
  instancesIn(parent.subTree).filter((instance) => kind.test(kindOf(instance)));
