import { expect } from 'chai';
import { renderWhole, show } from '../support/markdown.js';

const all = (root, selector) => [...root.querySelectorAll(selector)];
const textsOf = (source, selector) => all(renderWhole(source), selector).map((node) => node.textContent);

const AS_WRITTEN = {
  tildes: [
    'Take the bus (~$3) or a taxi (~$25).',
    'about ~5 to 10~ days, ~/a or ~/b, HEAD~1 and HEAD~2, x ~ y ~ z',
    'It is "~" or "~", (~USD 3) or (~USD 4)',
    '好的~谢谢~再见~，约(~3元)或(~5元)，3~~5天，7~~10天',
  ],
  products: [
    '2*3*4',
    'a*b*c and a*b + c*d',
    '(a+b)*c*(d+e)',
    'x**2 + y**2 = 2**3**4',
    '2 * 3 * 4',
    '长*宽*高，3米*4米*5米',
    '金额=单价*数量*折扣',
  ],
  'masked data': ['138****1234 和 139****5678', '张*三、李*四，张**，李**，', 'a***b@ and c***d'],
  code: [
    'snake_case_name and _private, _id, MAX_A_B, 变量_名_字',
    'Edit __init__.py, or call obj.__len__() if __name__ is set',
    'SELECT COUNT(*), SUM(*) or "*" and "*"',
    'src/*.js,lib/*.ts and src/**/a, lib/**/b, *.js,*.ts',
    'handlers[0](event) and m[i][j](x)',
    'a < b, c > d, a<b and c>d, List<String>, AT&T, 1 <2 & 3> 2',
  ],
  paths: [
    String.raw`C:\Users\me\_old\.git\*.txt and D:\(a)\[b]\#c\$d`,
    String.raw`C:\Program Files (x86)\.cache\__tmp__ or \\server\share\.x`,
    String.raw`%APPDATA%\.app, ..\..\x and .\.env`,
    'C:\\temp\\\nnext line',
  ],
  brackets: ['[Note]: important', '[注意]: 内容', '填写[备注](可选)'],
  math: [
    String.raw`\(m = \frac{p-c}{p}\), from $5 to $10`,
    String.raw`$a*b*c$, $x_1 + \{y\}_2$ and \[a_{i} \\ b_{j}\] or $$[a](b) <c> &amp; \,$$`,
    'So:\n$$\na_1 \\\\\n=\n- b_1\n$$\nThen',
    '\\[\n\\{ x \\}\n+ y\n\\]',
  ],
};

describe('Prose in Markdown', () => {
  for (const [kind, sources] of Object.entries(AS_WRITTEN)) {
    it(`shows ${kind} as written`, () => {
      for (const source of sources) {
        const root = renderWhole(source);
        expect([...root.children].map((block) => block.textContent).join('\n')).to.equal(source);
        expect(all(root, ':not(p, .md-math, .md-formula)'), source).to.be.empty;
      }
    });
  }

  it('still finds markup around and beside such prose', () => {
    for (const [source, ...spans] of [
      ['**2*3*4** and *a 2*3 b*', '2*3*4', 'a 2*3 b'],
      ['**A**pple, *n*th, **Total**5, (**a**), "*b*", **yes**/**no**', 'A', 'n', 'Total', 'a', 'b', 'yes', 'no'],
      ['un**believ**able and *(*inner*)*', 'believ', '(inner)', 'inner'],
      ['***both***, ~~$5~~ $4, __bold__ and **/api/users**', 'both', 'both', '$5', 'bold', '/api/users'],
      ['**~$3** or **$5**, *about $6* and $7', '~$3', '$5', 'about $6'],
      ['**C:\\temp\\** and *see $a*b$ here*', 'C:\\temp\\', 'see $a*b$ here'],
      ['这是*重点*内容，第**3**个，**好**，', '重点', '3', '好'],
      ['이것은 **"중요"**입니다 นี่คือ**"สำคัญ"**มาก و**"مهم"**', '"중요"', '"สำคัญ"', '"مهم"'],
    ]) {
      expect(textsOf(source, 'strong, em, del'), source).to.deep.equal(spans);
    }
  });

  it('reads escapes as CommonMark does', () => {
    expect(renderWhole(String.raw`\[1\] a\_b \*c\* \$5 C:\\a\\\_b`).textContent).to.equal(
      String.raw`[1] a_b *c* $5 C:\a\_b`,
    );
  });

  it('reads the definitions that follow a line that only looks like one', () => {
    const root = renderWhole('[a]\n\n[Note]: **done**\n[a]: https://a.test');
    expect([root.textContent, root.querySelector('a').host]).to.deep.equal(['a[Note]: done', 'a.test']);
  });

  it('tells math from prices', () => {
    const math = [
      '$x$',
      '$2x + 1$',
      '$5$',
      '$10^3$',
      '$-b$',
      '$$x$$',
      '$$ x^2 $$',
      '\\(x\\)',
      '\\[ x \\]',
      '$3 \\times 4$',
    ];
    for (const source of math) {
      expect(textsOf(`For $5, ${source}, or $6. 则${source}为`, '.md-math')).to.deep.equal([source, source]);
    }
    for (const source of [
      'from $5 to $10, $5-$10, $5/$6, $1,000.50 and US$7',
      '5$ or 10$, 5$/10$, $5 (or 4$), $5 to 6$, $5-10$, $ 5 and $ 6',
      '价格$5，折后4$，($3)和($4)',
      'cheap ($) or dear ($$), ($$) or ($$$), $$ or $$',
      '$HOME/$USER, ${a}${b}, $a and $b, `$x$`',
    ]) {
      expect(textsOf(source, '.md-math'), source).to.be.empty;
    }
  });

  it('keeps each formula whole in a long paragraph', () => {
    for (const formula of ['\\(a. b + c\\)', '$a. b + c$', '$\\a. \\b + c$']) {
      expect(textsOf(`${formula} and `.repeat(900), '.md-math')).to.deep.equal(Array(900).fill(formula));
    }
  });

  it('ends a bare address where the sentence goes on', () => {
    const source =
      '访问https://a.test查看，https://b.test/x了解！https://c.test/~me～ https://d.test/a_b_c، www.e.test؟';
    expect(all(renderWhole(source), 'a').map(({ href }) => href)).to.deep.equal([
      'https://a.test/',
      'https://b.test/x',
      'https://c.test/~me',
      'https://d.test/a_b_c',
      'http://www.e.test/',
    ]);
    expect(renderWhole(source).textContent).to.equal(source);
    expect(renderWhole('[a](https://a.test/C语言（1）)').querySelector('a').href).to.equal(
      encodeURI('https://a.test/C语言（1）'),
    );
  });

  it('breaks a line at <br>, however it is written, but not in code', () => {
    const cell = renderWhole('| a |\n|-|\n| x<br>y<br/>z<BR />**w**</br>`<br>` |').querySelector('td');
    expect(cell.innerHTML).to.equal('x<br>y<br>z<br><strong>w</strong><br><code>&lt;br&gt;</code>');
    expect(renderWhole('<br>\n**a**').firstChild.innerHTML).to.equal('<br>\n<strong>a</strong>');
  });

  it('gives each paragraph, item and table the direction of most of its words', () => {
    const root = renderWhole(
      [
        'API هو واجهة برمجة التطبيقات.',
        'שלום is the word for peace.',
        '- `npm install --save x` للتثبيت\n- iPhone 15\n- هذا هو البند الثالث هنا\n- This item is in English.',
        '| ID | الاسم |\n|:-|:-|\n| 1 | علي |',
      ].join('\n\n'),
    );
    const hide = show(root);
    const directions = (selector) => all(root, selector).map((node) => getComputedStyle(node).direction);
    expect(directions(':scope > p, table')).to.deep.equal(['rtl', 'ltr', 'rtl']);
    expect(directions('li > p')).to.deep.equal(['rtl', 'rtl', 'rtl', 'ltr']);
    expect(getComputedStyle(root.querySelector('td')).textAlign).to.equal('start');
    hide();
  });
});
