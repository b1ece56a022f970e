// The interface of a loop. It has two implementations: `page-loop.ts`, and the AG-UI client.
import type { CallContext, ConfirmPolicy } from '../calls/call-context.js';
import type { Fault } from '../models/model.js';
import type * as CallCode from './call-code.js';
import type { RunStatus } from './events.js';
import { faultOf } from './exchange.js';
import type { PromptSettings, StepOptions } from './step.js';

export const DEFAULT_MAX_STEPS = 10;

/** Takes steps until the model answers without a call. Every call gets its receipt. Never rejects. */
export type Loop = (options: RunOptions) => Promise<RunResult>;

export interface AgentSettings extends PromptSettings {
  /** The loop for the next run. Rejects with a `FaultError` when the settings name none, or it cannot be loaded. */
  loop(): Promise<Loop>;
  /** The wire format's name, for the log. */
  api?: string;
  maxSteps?: number;
  confirm?: ConfirmPolicy;
  /** Asks once before a run's writes pass this number. */
  confirmOver?: number;
  watchRequests?: CallContext['watchRequests'];
}

export interface RunResult {
  status: RunStatus;
  /** The last thing that the model said in the run. */
  text: string;
  error?: Fault;
  /** With `stopped`: the panel has left the document. The run goes on if it comes back. */
  paused?: true;
}

export interface RunOptions extends Pick<StepOptions, 'thread' | 'window' | 'newId' | 'onDraft'> {
  /** Read at each step. */
  settings(): AgentSettings;
  calls: CallContext;
  /** Await it before a call enters the log. Rejects with a `chunk_failed` fault. */
  loadCalls(): Promise<typeof CallCode>;
  /** The steps that the run took on earlier pages. */
  stepsTaken?: number;
  /** Is called after each step's calls. */
  onStep(): void;
  /** Is called when a server has changed the thread's `sharedState`. */
  onSharedState(): void;
}

/** The result of a run that `error` ended. Once the user has stopped the run, no error counts as a failure. */
export const resultOfError = (error: unknown, signal: AbortSignal, text = ''): RunResult =>
  signal.aborted ? { status: 'stopped', text } : { status: 'failed', text, error: faultOf(error) };
