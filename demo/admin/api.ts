import type { Activity, Department, Paged, User, UserValues } from './user.js';

type Fetch = (path: string, init: RequestInit) => Response | Promise<Response>;

export type AdminApi = ReturnType<typeof createApi>;

/** Each request resolves to the server's answer, or throws its reason. */
export function createApi(send: Fetch = (path, init) => fetch(path, init)) {
  async function request<T>(method: string, path: string, body?: object): Promise<T> {
    const headers = { 'content-type': 'application/json' };
    const response = await send(`/api/admin/${path}`, { method, headers, body: body && JSON.stringify(body) });
    const answer = await response.json();
    // The server changes nothing when it refuses a request.
    if (!response.ok) throw Object.assign(new Error(answer.error), response.status < 500 && { outcome: 'rejected' });
    return answer;
  }

  function queryOf(values: object): URLSearchParams {
    return new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  }

  return {
    users: (query: object) => request<Paged<User>>('GET', `users?${queryOf(query)}`),
    user: (id: number) => request<User>('GET', `users/${encodeURIComponent(id)}`),
    createUser: (values: UserValues) => request<User>('POST', 'users', values),
    updateUser: (user: UserValues & { id: number }) => request<User>('PUT', `users/${user.id}`, user),
    deleteUser: ({ id }: User) => request<User>('DELETE', `users/${id}`),
    departments: () => request<Department[]>('GET', 'departments'),
    activity: (page: number) => request<Paged<Activity>>('GET', `activity?page=${page}`),
  };
}
