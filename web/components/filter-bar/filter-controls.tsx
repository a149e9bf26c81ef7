import { Checkbox, Select } from 'antd';
import type { ReactNode } from 'react';
import { useSources, useTopics } from '../context.ts';
import { DateTimePicker, LabelledField, toNamedOptions, toSelectOptions } from '../controls.tsx';
import type { FilterField, Filters } from '../filters.ts';
import { isSubDaily } from '../formatter.ts';
import { useFilterMessages } from './messages.ts';

type Option = { value: string | number; label: string };
type DateTimeKey = 'start' | 'from' | 'to' | 'collectedFrom' | 'collectedTo';

const CONFIDENCE_OPTIONS = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9].map((value) => ({
  value,
  label: `${value * 100}%`,
}));

/** Reset when the topic changes, since dates and sources rarely apply to another topic. */
const TOPIC_DEPENDENT_FILTERS = {
  from: undefined,
  to: undefined,
  start: undefined,
  sources: undefined,
};

/** Returns the control of each field, bound to `draft`. */
export function useFilterControls(
  draft: Filters,
  onChange: (changes: Filters) => void,
): Record<FilterField, ReactNode> {
  const messages = useFilterMessages();
  const sources = useSources();
  const topics = useTopics().map(({ id, name, state }) => ({
    value: id,
    label: state === 'archived' ? messages.archived(name) : name,
  }));

  type Key = keyof Filters;
  const renderSelect = (key: Key, options: Option[], placeholder: string, width = 112) => (
    <LabelledField key={key} label={messages[key]} width={width}>
      <Select
        mode={key === 'sources' ? 'multiple' : undefined}
        maxTagCount="responsive"
        options={options}
        placeholder={placeholder}
        allowClear={Boolean(placeholder)}
        showSearch={options.length > 10 && { optionFilterProp: 'label' }}
        popupMatchSelectWidth={false}
        value={draft[key]}
        onChange={(value) =>
          onChange({ ...(key === 'topic' && TOPIC_DEPENDENT_FILTERS), [key]: value })
        }
      />
    </LabelledField>
  );
  const renderDateTimePicker = (key: DateTimeKey, withTime = false) => (
    <LabelledField
      key={key}
      label={messages[key]}
      width={withTime || draft[key]?.includes('T') ? 196 : 128}
    >
      <DateTimePicker
        withTime={withTime}
        placeholder={key === 'start' ? messages.latest : messages.any}
        value={draft[key]}
        onChange={(value) => onChange({ [key]: value })}
      />
    </LabelledField>
  );
  const renderInput = (key: 'text' | 'author', placeholder: string) => (
    <LabelledField key={key} label={messages[key]} width={190}>
      <input
        type="search"
        className="input"
        maxLength={key === 'text' ? 200 : 40}
        placeholder={placeholder}
        value={draft[key] ?? ''}
        onChange={({ target }) => onChange({ [key]: target.value })}
      />
    </LabelledField>
  );
  const renderCheckbox = (key: 'distinct' | 'reposts', checkedValue: boolean) => (
    <Checkbox
      key={key}
      checked={draft[key] === checkedValue}
      onChange={({ target }) => onChange({ [key]: target.checked ? checkedValue : undefined })}
    >
      {messages[key]}
    </Checkbox>
  );

  return {
    topic: renderSelect('topic', topics, '', 172),
    anyTopic: renderSelect('topic', topics, messages.all, 172),
    start: renderDateTimePicker('start', isSubDaily(draft.every ?? '')),
    every: renderSelect('every', toSelectOptions(messages.granularities), messages.automatic),
    dates: [renderDateTimePicker('from'), renderDateTimePicker('to')],
    collected: [
      renderDateTimePicker('collectedFrom', true),
      renderDateTimePicker('collectedTo', true),
    ],
    sources: renderSelect('sources', toNamedOptions(sources), messages.all),
    text: renderInput('text', messages.search),
    author: renderInput('author', messages.all),
    stance: renderSelect('stance', toSelectOptions(messages.stances), messages.all),
    status: renderSelect('status', toSelectOptions(messages.statuses), messages.all),
    confidence: [
      renderSelect('minConfidence', CONFIDENCE_OPTIONS, messages.any),
      renderSelect('maxConfidence', CONFIDENCE_OPTIONS, messages.any),
    ],
    countBy: renderSelect(
      'countBy',
      toSelectOptions(messages.countUnits),
      messages.countUnits.posts,
    ),
    distinct: renderCheckbox('distinct', true),
    reposts: renderCheckbox('reposts', false),
  };
}
