// The texts that load with the list of threads.
const en = {
  noThreads: 'No threads yet.',
  untitled: 'Untitled',
  searchThreads: 'Search threads',
  searching: 'Searching…',
  noMatches: 'No thread has these words.',
  matchCount: 'Threads found: {count}',
  renameThread: 'Rename "{title}"',
  threadTitle: 'Title',
  saveTitle: 'Save',
  exportThread: 'Export "{title}"',
  exportFailed: 'The thread could not be exported.',
  deleteThread: 'Delete "{title}"',
  confirmDelete: 'Delete for good',
};

const zh: typeof en = {
  noThreads: '还没有对话。',
  untitled: '未命名',
  searchThreads: '搜索对话',
  searching: '搜索中…',
  noMatches: '没有找到相关对话。',
  matchCount: '找到 {count} 个对话',
  renameThread: '重命名“{title}”',
  threadTitle: '标题',
  saveTitle: '保存',
  exportThread: '导出“{title}”',
  exportFailed: '无法导出这个对话。',
  deleteThread: '删除“{title}”',
  confirmDelete: '永久删除',
};

export const THREAD_STRINGS = { en, zh };
