// Served as /language.js. It runs before a page's own code, sets <html lang>, and works the page's language button.
const KEY = 'demo-language';

function remembered(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

const wanted = new URLSearchParams(location.search).get('lang') ?? remembered() ?? navigator.language;
const isChinese = wanted.startsWith('zh');
document.documentElement.lang = isChinese ? 'zh-CN' : 'en';

addEventListener('click', ({ target }) => {
  if (!(target as Element).closest('button.language')) return;
  const [url, other] = [new URL(location.href), isChinese ? 'en' : 'zh'];
  try {
    localStorage.setItem(KEY, other);
    url.searchParams.delete('lang');
  } catch {
    // Where storage is blocked, the address holds the choice.
    url.searchParams.set('lang', other);
  }
  history.replaceState(history.state, '', url);
  location.reload();
});
