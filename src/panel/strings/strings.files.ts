// The texts that load with the code that attaches tables and text files.
import { FILE_PROBLEMS, type FileProblem } from '../../files/file-error.js';
import * as limits from '../../files/limits.js';

const problems = Object.entries(FILE_PROBLEMS).map(([code, text]) => [`file.${code}`, text]);

const en = {
  ...(Object.fromEntries(problems) as Record<`file.${FileProblem}`, string>),
  'file.pasted': 'Pasted cells',
  'file.remove': 'Remove {name}',
  'file.oneRow': '1 row',
  'file.rowCount': '{count} rows',
  'file.reading': 'Reading {name}…',
};

const zh: typeof en = {
  'file.type': '这里不能添加 {name} 这类文件。',
  'file.size': `{name} 超过了 ${limits.FILE_MEGABYTES} MB。`,
  'file.unreadable': '无法读取 {name}。它可能是文件夹，或已被移动。',
  'file.empty': '{name} 是空的，或只有表头。',
  'file.rows': `{name} 超过了 ${limits.ROW_LIMIT} 行，请拆成几个文件。`,
  'file.columns': `{name} 超过了 ${limits.COLUMN_LIMIT} 列。`,
  'file.cells': `加上 {name} 后，这条消息的表格会超过 ${limits.CELL_TEXT_LIMIT} 个字符。`,
  'file.text': `加上 {name} 后，这条消息的文本文件会超过 ${limits.TEXT_LIMIT} 个字符。`,
  'file.count': `加上 {name} 后，这条消息的文件和工作表会超过 ${limits.ATTACHMENT_LIMIT} 个。`,
  'file.encoding': '{name} 不是文本，或混用了多种编码。请另存为 UTF-8。',
  'file.ambiguous': '{name} 不是 UTF-8，也无法确定是哪种编码。请另存为 UTF-8 或 .xlsx。',
  'file.quote': '{name} 第 {row} 行的引号没有闭合。',
  'file.ragged': '{name} 第 {row} 行的单元格比表头多。含有分隔符的单元格需要加引号。',
  'file.password': '{name} 有密码保护，请另存一份没有密码的。',
  'file.workbook': '{name} 已损坏，或不是真正的 Excel 工作簿。请用 Excel 打开，另存为 .xlsx。',
  'file.pasted': '粘贴的单元格',
  'file.remove': '移除 {name}',
  'file.oneRow': '1 行',
  'file.rowCount': '{count} 行',
  'file.reading': '正在读取 {name}…',
};

export const FILE_STRINGS = { en, zh };
