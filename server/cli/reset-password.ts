import { generateSecret } from '../admin/accounts/credentials.ts';
import { withApi } from './api-client.ts';

export async function resetPassword(name: string): Promise<void> {
  await withApi(async (api) => {
    const users = await api('GET /api/users');
    const user = users.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!user) {
      const names = users.map((candidate) => candidate.name).join(', ') || 'none yet';
      throw new Error(`User "${name}" does not exist. Users: ${names}.`);
    }
    const password = generateSecret().slice(0, 20);
    await api('PATCH /api/users/:id', { params: { id: user.id }, body: { password } });
    console.log(password);
  });
}
