import { Button, Switch } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Condition } from '../../../server/delivery/alerts/rules/schema.ts';
import { useAction, useApi } from '../../components/api.ts';
import { useHasRole, useTopic } from '../../components/context.ts';
import { EmptyState, Panel, QueryBoundary, StateTag } from '../../components/layout.tsx';
import type { Palette } from '../../components/palette.ts';
import { useMessages } from './messages.ts';
import { type Rule, RuleDialog, toPercentagePoints } from './rule-dialog.tsx';

const TONES: Record<string, keyof Palette> = { firing: 'danger', calm: 'success' };

function useConditionText(condition: Condition): string {
  const messages = useMessages();
  if (condition.kind === 'shift') return messages.shift(toPercentagePoints(condition.minChange));
  if (condition.kind === 'volume') return messages.volume(condition.factor);
  if (condition.kind === 'silence') return messages.silence(condition.hours);
  const { stance, direction, share } = condition;
  return messages.crossing(
    messages.stances[stance],
    messages.direction[direction],
    `${toPercentagePoints(share)}%`,
  );
}

function RuleItem({ rule, onEdit }: { rule: Rule; onEdit(): void }) {
  const messages = useMessages();
  const update = useAction('PATCH /api/alert-rules/:id');
  const remove = useAction('DELETE /api/alert-rules/:id');
  const canEdit = useHasRole('operator');
  const topic = useTopic();
  const params = { id: rule.id };
  const name = messages.kind[rule.condition.kind];
  const detail = useConditionText(rule.condition);
  const status = rule.enabled && topic.state === 'active' ? (rule.status ?? 'unchecked') : 'off';
  return (
    <li className="heading">
      <div>
        <div className="row">
          <strong>{name}</strong>
          <StateTag tone={TONES[status] ?? 'muted'} text={messages.status[status]} />
        </div>
        <p className="muted small">
          {detail}
          {rule.every && ` · ${messages.window(messages.granularities[rule.every] ?? rule.every)}`}
        </p>
      </div>
      {canEdit && (
        <div className="row">
          <Switch
            size="small"
            aria-label={`${name}: ${detail}`}
            checked={rule.enabled}
            loading={update.isPending}
            onChange={(enabled) => update.mutate({ params, body: { enabled } })}
          />
          <Button size="small" onClick={onEdit}>
            {messages.edit}
          </Button>
          <Button size="small" onClick={() => remove.confirm(messages.confirmDelete, { params })}>
            {messages.delete}
          </Button>
        </div>
      )}
    </li>
  );
}

export function RulesPanel() {
  const messages = useMessages();
  const { id, state } = useTopic();
  const isAdmin = useHasRole('admin');
  const canEdit = useHasRole('operator');
  const rulesQuery = useApi(
    'GET /api/topics/:id/alert-rules',
    { params: { id } },
    { pollIntervalMs: 3000 },
  );
  const [editing, setEditing] = useState<{ rule?: Rule }>();

  return (
    <Panel
      title={messages.rules}
      description={state !== 'active' && messages.notActive}
      actions={
        canEdit && (
          <Button type="primary" onClick={() => setEditing({})}>
            {messages.add}
          </Button>
        )
      }
    >
      <QueryBoundary
        query={rulesQuery}
        isEmpty={({ rules }) => !rules.length}
        empty={<EmptyState title={messages.noRules} hint={messages.noRulesHint} />}
      >
        {({ rules, channels }) => (
          <>
            <ul className="alert-list">
              {rules.map((rule) => (
                <RuleItem key={rule.id} rule={rule} onEdit={() => setEditing({ rule })} />
              ))}
            </ul>
            <p className="muted small">
              {channels.length ? messages.sentTo(channels) : messages.noChannels}{' '}
              {isAdmin && <Link to="/channels">{messages.channels}</Link>}
            </p>
          </>
        )}
      </QueryBoundary>
      {editing && <RuleDialog rule={editing.rule} onClose={() => setEditing(undefined)} />}
    </Panel>
  );
}
