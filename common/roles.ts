/** In ascending order of privilege: each role includes the permissions of those before it. */
export const ROLES = ['analyst', 'operator', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export interface User {
  id: number;
  name: string;
  role: Role;
}

export function hasRole(user: User, requiredRole: Role): boolean {
  return ROLES.indexOf(user.role) >= ROLES.indexOf(requiredRole);
}
