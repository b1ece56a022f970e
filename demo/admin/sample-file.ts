// A file to import, as someone might have typed it: a title, the company's own words, and three rows that are wrong.

const WORDS = {
  en: {
    name: 'new-staff.csv',
    title: 'New staff',
    header: ['Login', 'E-mail', 'Mobile', 'Team', 'Access'],
    teams: ['Sales', 'Support', 'Engineering', 'Finance'],
    roles: ['Viewer', 'Editor'],
  },
  zh: {
    name: '新员工.csv',
    title: '新员工名单',
    header: ['账号', '电子邮件', '手机', '所属部门', '权限'],
    teams: ['销售部', '客服部', '研发部', '财务部'],
    roles: ['访客', '编辑'],
  },
};

export function sampleFile(language: 'en' | 'zh', count = 1000): File {
  const { name, title, header, teams, roles } = WORDS[language];
  const rows = Array.from({ length: count }, (_, index) => {
    const digits = String(index + 1).padStart(4, '0');
    return [
      `staff${digits}`,
      `staff${digits}@example.com`,
      `0555-${digits}`,
      teams[index % 4],
      roles[index % 5 ? 0 : 1],
    ];
  });
  rows[6]![1] = 'none';
  rows[11]![3] = '';
  // Only the server knows that this name is taken.
  rows[17]![0] = 'user01';
  const lines = [[title], [], header, ...rows].map((cells) => cells.join(','));
  return new File([`\ufeff${lines.join('\r\n')}\r\n`], name, { type: 'text/csv;charset=utf-8' });
}
