// What the host's own code can do with the stored threads. Its arguments are checked, so that nothing fails in silence.
import { LOCAL_USER, userIdOf } from '../guards.js';
import { auditOf, type AuditEntry } from './audit.js';
import { checkDays, type AgentOptions } from './options.js';
import { daysAgo, type ThreadEntry, type ThreadName, type Threads } from './threads.js';

/** An id as `authorize` returns it. Null names the threads that version 0.1 stored with no user. */
type User = string | number | bigint | null;

/** `user` may be left out only where `authorize` is `'local'`. */
export interface ThreadApi {
  /**
   * Every call of a thread, oldest first. Empty for a thread that this user does not have.
   * @example
   * const calls = await agent.audit({ user: 42, threadId });
   */
  audit(thread: { user?: User; threadId: string }): Promise<AuditEntry[]>;
  /**
   * A user's threads, most recently used first.
   * @example
   * for (const { threadId, updated } of await agent.listThreads({ user: 42 })) console.log(threadId, updated);
   */
  listThreads(whose: { user?: User }): Promise<ThreadEntry[]>;
  /**
   * Deletes a thread with its audit log, once no run is in progress. Resolves to false if this user has no such thread.
   * @example
   * await agent.deleteThread({ user: 42, threadId });
   */
  deleteThread(thread: { user?: User; threadId: string }): Promise<boolean>;
  /**
   * Deletes a user's threads, or everyone's that were not used for some days, or a user's old ones. Resolves to how many.
   * @example
   * await agent.deleteThreads({ user: 42 });
   * await agent.deleteThreads({ olderThanDays: 90 });
   */
  deleteThreads(which: { user?: User; olderThanDays?: number }): Promise<number>;
}

/** Checks the argument of `method`, and gives the name under which that thread is stored. */
type NameOf = (method: string, thread: { user?: User; threadId: string }) => ThreadName;

export function threadApi(threads: Threads, { authorize }: AgentOptions): ThreadApi & { nameOf: NameOf } {
  const isLocal = authorize === 'local';

  function userOf(method: string, user: User | undefined = isLocal ? LOCAL_USER : undefined): string | null {
    if (user === null || (isLocal && user === LOCAL_USER)) return null;
    const id = userIdOf(user);
    if (!id)
      throw new TypeError(`${method}: "user" must be the id that "authorize" returns: a string or a whole number.`);
    return id;
  }

  function nameOf(method: string, { user, threadId }: { user?: User; threadId?: string } = {}): ThreadName {
    if (typeof threadId !== 'string' || !threadId) throw new TypeError(`${method}: "threadId" must be a string.`);
    return { user: userOf(method, user), threadId };
  }

  return {
    nameOf,
    async audit(thread) {
      const stored = await threads.read(nameOf('audit', thread));
      return stored ? auditOf(stored.thread) : [];
    },
    listThreads: async (whose) => threads.list(userOf('listThreads', whose?.user)),
    deleteThread: async (thread) => threads.delete(nameOf('deleteThread', thread)),
    async deleteThreads(which = {}) {
      const { user, olderThanDays } = which;
      checkDays('olderThanDays', olderThanDays);
      if (olderThanDays === undefined) return threads.deleteAll(userOf('deleteThreads', user));
      // A `user` that is there but undefined is a mistake, and must not mean everyone.
      return threads.deleteAll('user' in which ? userOf('deleteThreads', user) : undefined, daysAgo(olderThanDays));
    },
  };
}
