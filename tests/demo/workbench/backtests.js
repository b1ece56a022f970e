import { expect, it } from 'vitest';

export function backtestTests(open) {
  it('opens the form, fills it in, asks, and shows the job in the page and in the chat', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Backtest 10/30 with 50,000 capital');
    await panel.says('Run a backtest of ACME 10/30 with $50,000?');
    const typed = ['Fast period', 'Slow period', 'Capital (USD)'].map((label) => app.field(label).inputValue());
    expect([await Promise.all(typed), app.storedJobs()]).toEqual([['10', '30', '50000'], []]);

    const release = app.demo.holdDelays();
    await panel.button('Approve').click();
    const inChat = panel.root.getByRole('article', { name: 'Backtest 1' });
    await inChat.getByRole('progressbar').waitFor();
    release();
    await expect.poll(panel.statuses).toEqual(['done', 'done', 'done']);
    const [job] = app.storedJobs();
    expect(job).toMatchObject({ fastPeriod: 10, slowPeriod: 30, capital: 50_000, status: 'done' });
    for (const view of [inChat, app.run(1)]) await view.getByText(`${job.result.returnPercent.toFixed(2)}%`).waitFor();
  });

  it('gives the agent the errors that typing gives, and submits nothing', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Backtest 30/10');
    await panel.says('skipped, because');
    await panel.says('The slow period must be longer than the fast period.');
    expect(await app.field('Fast period').inputValue()).toBe('20');
    expect([await panel.statuses(), app.storedJobs()]).toEqual([['done', 'failed', 'refused'], []]);
  });

  it('shows a job that fails as failed, and retries it', async () => {
    const { panel, ...app } = await open();
    await app.turnOn('Fail next backtest');
    await panel.ask('Backtest 10/30');
    await panel.button('Approve').click();
    await app.run(1).getByText('broke off halfway').waitFor();
    await expect.poll(panel.statuses).toEqual(['done', 'done', 'failed']);
    expect((await panel.cards.nth(2).innerText()).match(/broke off halfway/g)).toHaveLength(1);
    expect(await panel.root.getByRole('article', { name: 'Backtest 1' }).count()).toBe(0);

    await panel.ask('Retry the backtest');
    await app.run(1).getByText('Final equity').waitFor();
    expect(app.storedJobs()).toMatchObject([{ status: 'done' }]);
    await panel.root.getByRole('article', { name: 'Backtest 1' }).getByText('Finished').waitFor();
    expect(await panel.root.getByRole('article', { name: 'Backtest 1' }).count()).toBe(1);
  });
}
