// Makes the two things that users install from, a repository and a tarball, out of the working tree as it is now.
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installApp, locked, ROOT, run } from './install.js';

async function commitWorkingTree(repository) {
  const listed = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  const settings = ['user.name=agent-panel', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  const git = (...args) => run(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  await git('init');
  await git('add', '--all');
  await git('commit', '--quiet', '--message', 'The working tree');
}

export default async function setup({ provide }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-panel-package-')));
  const remove = () => rmSync(folder, { recursive: true });
  const repository = join(folder, 'repository');
  try {
    await commitWorkingTree(repository);
    // The copy has no dist, so the tarball holds only what `npm pack` builds by itself.
    symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'));
    await run(repository, 'npm', 'pack', '--pack-destination', folder);
    const tarball = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.tgz')),
    );
    provide('package', { folder, repository, tarball, app: await installApp(folder, [tarball, locked('lit')]) });
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
