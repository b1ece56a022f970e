// The graph. Every request enters at its start and is routed by the log.
// The package's main entry turns on async hooks, which slow every promise of the process and which this graph does not need.
import { Annotation, END, START, StateGraph } from '@langchain/langgraph/web';
import { AsyncResource } from 'node:async_hooks';

const NODES = ['model', 'simulate', 'approval', 'tools', 'client'] as const;
export type NodeName = (typeof NODES)[number];

/** One request's work on a thread. */
export interface Work {
  /** Where the log says to go from here. Nothing means that the request is over. */
  next(): NodeName | undefined;
  /** All that came before is in a checkpoint when this is called. */
  run(node: NodeName): Promise<void>;
}

const Context = Annotation.Root({ work: Annotation<Work> });
type Config = { context?: typeof Context.State };

/**
 * It is compiled without a checkpointer. LangGraph would store each node's output three times, and its resumption would
 * run the node that was in progress once more, which must never happen to a tool.
 */
function compile() {
  const node =
    (name: NodeName) =>
    (_: unknown, { context }: Config) =>
      context!.work.run(name);
  const route = (_: unknown, { context }: Config) => context!.work.next() ?? END;
  const graph = new StateGraph(Annotation.Root({}), Context).addNode(NODES.map((name) => [name, node(name)]) as never);
  for (const from of [START, ...NODES]) graph.addConditionalEdges(from as never, route, [...NODES, END] as never);
  return graph.compile();
}

const graph = compile();

/** Runs `work` to its end, with a checkpoint at the start and after each node. Rejects as soon as the lock is lost. */
export async function runGraph(work: Work, save: () => Promise<void>, lockLost?: AbortSignal): Promise<void> {
  const checkpoint = (): Promise<void> => (lockLost?.throwIfAborted(), save());
  // Nodes run in the request's async context. In the graph's, a tool's own graph would inherit this one's settings.
  const run = AsyncResource.bind((node: NodeName) => work.run(node).then(checkpoint));
  await checkpoint();
  const context = { work: { next: () => work.next(), run } };
  await graph.invoke({}, { context, signal: lockLost, recursionLimit: Number.MAX_SAFE_INTEGER });
}
