// How a call's status looks and reads, in the chat and in the inspector alike.
import type { CallStatus } from '../session/call-part.js';
import type { IconName } from './icons.js';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export const CALL_LOOKS: Record<CallStatus, { icon: IconName; tone: Tone }> = {
  approval: { icon: 'question', tone: 'busy' },
  running: { icon: 'spinner', tone: 'busy' },
  pending: { icon: 'spinner', tone: 'busy' },
  undoing: { icon: 'spinner', tone: 'busy' },
  done: { icon: 'check', tone: 'good' },
  answered: { icon: 'down', tone: 'plain' },
  undone: { icon: 'undo', tone: 'plain' },
  failed: { icon: 'alert', tone: 'bad' },
  unknown: { icon: 'question', tone: 'warn' },
  refused: { icon: 'barred', tone: 'warn' },
};

export const CALL_WORDS = {
  'call.approval': 'Needs approval',
  'call.running': 'Working…',
  'call.done': 'Done',
  'call.answered': 'Server replied',
  'call.pending': 'Under way',
  'call.failed': 'Failed',
  'call.refused': 'Not run',
  'call.unknown': 'Outcome unknown',
  'call.undoing': 'Undoing…',
  'call.undone': 'Undone',
  undoProblem: 'Undo: {status}.',
};

export const CALL_WORDS_ZH: typeof CALL_WORDS = {
  'call.approval': '等待批准',
  'call.running': '执行中…',
  'call.done': '已完成',
  'call.answered': '服务器已回复',
  'call.pending': '进行中',
  'call.failed': '失败',
  'call.refused': '未执行',
  'call.unknown': '结果未知',
  'call.undoing': '撤销中…',
  'call.undone': '已撤销',
  undoProblem: '撤销：{status}。',
};

/** The words for an undo that did not end as `done`. */
export const undoProblemText = (
  status: CallStatus,
  t: (key: keyof typeof CALL_WORDS, values?: Record<string, string>) => string,
): string => t('undoProblem', { status: t(`call.${status}`) });
