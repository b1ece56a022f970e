import * as z from 'zod';

export const DEPARTMENTS = ['sales', 'support', 'engineering', 'finance'] as const;
export const ROLES = ['viewer', 'editor', 'admin'] as const;
export const STATUSES = ['active', 'disabled'] as const;
export const PAGE_SIZE = 10;

/** The fields that can be set. The server, the form and the table's port all check by it. */
export const userSchema = z.object({
  username: z.string().regex(/^\S{2,30}$/),
  email: z.string().regex(/^[^\s@]+@[^\s@]+$/),
  phone: z.string().max(20).optional(),
  department: z.enum(DEPARTMENTS),
  role: z.enum(ROLES).optional(),
  status: z.enum(STATUSES).optional(),
});

export type UserValues = z.infer<typeof userSchema>;
export type User = Required<UserValues> & { id: number };

export const NEW_USER = { phone: '', role: 'viewer', status: 'active' } as const;

export interface Paged<Row> {
  rows: Row[];
  total: number;
}

/** One line of the activity log. */
export interface Activity {
  id: number;
  time: string;
  action: 'created' | 'updated' | 'deleted';
  username: string;
}

export interface Department {
  id: (typeof DEPARTMENTS)[number];
  users: number;
  admins: number;
  disabled: number;
}
