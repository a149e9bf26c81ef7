import { Button } from 'antd';
import { type FormEvent, type ReactNode, use, useState } from 'react';
import { refreshQueries } from '../api.ts';
import { TopicContext } from '../context.ts';
import {
  type FilterField,
  type Filters,
  getFilterKeys,
  type SearchParamChanges,
  useFilters,
  useUpdateSearchParams,
} from '../filters.ts';
import { useFilterControls } from './filter-controls.tsx';
import { useFilterMessages } from './messages.ts';

const CHECKBOX_FIELDS: FilterField[] = ['distinct', 'reposts'];

interface Props {
  /** The same array that the page passes to `useFilters`. */
  fields: readonly FilterField[];
  /** Search parameters to remove when the filters change, such as a selection. */
  dependentParams?: readonly string[];
  /** Page-specific controls. */
  children?: ReactNode;
}

/** Edits a filter draft and writes it to the URL on submit. A single field applies at once. */
export function FilterBar({ fields, dependentParams = [], children }: Props) {
  const messages = useFilterMessages();
  const updateSearchParams = useUpdateSearchParams();
  const filters = useFilters(fields);
  const topic = use(TopicContext);
  const appliedFilters = fields.includes('topic') ? { ...filters, topic: topic?.id } : filters;

  // Edits are keyed by the applied filters, so that history navigation discards them.
  const appliedKey = JSON.stringify(appliedFilters);
  const [edits, setEdits] = useState<{ appliedKey: string; changes: Filters }>();
  const changes = edits?.appliedKey === appliedKey ? edits.changes : {};
  if (edits && edits.appliedKey !== appliedKey) setEdits(undefined);

  const unsetParams = (keys: readonly string[]) =>
    Object.fromEntries(keys.map((key) => [key, null]));
  const applyChanges = (values: SearchParamChanges) =>
    updateSearchParams({ ...unsetParams(dependentParams), ...values });
  const isOneField = fields.length === 1;
  const controls = useFilterControls({ ...appliedFilters, ...changes }, (fieldChanges) =>
    isOneField
      ? applyChanges(fieldChanges)
      : setEdits({ appliedKey, changes: { ...changes, ...fieldChanges } }),
  );

  // Collapsed on a phone, where unused filters would fill the first screen.
  const [isExpanded, setExpanded] = useState(false);
  const isCollapsed = !isExpanded && Object.keys(filters).every((key) => key === 'topic');

  function handleSubmit(event: FormEvent) {
    event.preventDefault();
    const draft = { ...appliedFilters, ...changes };
    if (JSON.stringify(draft) === appliedKey) void refreshQueries();
    else applyChanges(draft);
  }

  function resetFilters() {
    setEdits(undefined);
    setExpanded(true);
    applyChanges(unsetParams(getFilterKeys(fields)));
  }

  return (
    <form
      className="panel row filter-bar"
      data-collapsed={isCollapsed}
      aria-label={messages.filters}
      onSubmit={handleSubmit}
    >
      {fields.map((field) => !CHECKBOX_FIELDS.includes(field) && controls[field])}
      <div className="filter-checks">
        {fields.map((field) => CHECKBOX_FIELDS.includes(field) && controls[field])}
      </div>
      {children}
      {!isOneField && (
        <div className="row filter-buttons">
          <Button type="text" className="filter-more" onClick={() => setExpanded(true)}>
            {messages.more}
          </Button>
          {Object.keys(filters).length > 0 && (
            <Button type="text" onClick={resetFilters}>
              {messages.reset}
            </Button>
          )}
          <Button type="primary" htmlType="submit">
            {messages.filter}
          </Button>
        </div>
      )}
    </form>
  );
}
