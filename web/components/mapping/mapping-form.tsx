import { Form, Select } from 'antd';
import type { DateOrder, MappedField, Mapping } from '../../../server/corpus/sources/mapping.ts';
import type { Preview } from '../../../server/ingestion/mapping/preview.ts';
import { LabelledField, toSelectOptions } from '../controls.tsx';
import { CheckboxField, TimeZoneSelect } from '../form-fields.tsx';
import { useMappingMessages } from './messages.ts';
import './mapping.css';

interface Props {
  preview: Pick<Preview, 'headings' | 'mapping'>;
  /** The user's overrides. Other fields show the detected `preview.mapping`. */
  value?: Mapping | null;
  onChange?(mapping: Mapping): void;
}

const REQUIRED_FIELDS: MappedField[] = ['text', 'postedAt'];
const AMBIGUOUS_DATE_PATTERN = /^\s*\d\d?[-/.]\d\d?[-/.]\d\d/;

/** Maps columns to post fields. It can be the control of a `Form.Item`. */
export function MappingForm({ preview, value, onChange }: Props) {
  const messages = useMappingMessages();
  const updateMapping = (changes: Mapping) => onChange?.({ ...value, ...changes });
  const options = preview.headings.map(({ heading, example }) => ({ value: heading, example }));
  const getMappedColumn = (field: MappedField) => {
    const selected = value?.[field];
    const isValid = selected === null || options.some((option) => option.value === selected);
    return (isValid ? selected : preview.mapping[field]) ?? undefined;
  };
  const timeOption = options.find((option) => option.value === getMappedColumn('postedAt'));
  return (
    <div className="mapping">
      {(Object.keys(messages.field) as MappedField[]).map((field) => (
        <LabelledField key={field} label={messages.field[field]}>
          <Select
            value={getMappedColumn(field)}
            options={options}
            optionRender={({ data }) => (
              <>
                {data.value} <span className="muted small">{data.example}</span>
              </>
            )}
            popupMatchSelectWidth={300}
            showSearch
            allowClear={!REQUIRED_FIELDS.includes(field)}
            status={
              REQUIRED_FIELDS.includes(field) && !getMappedColumn(field) ? 'error' : undefined
            }
            placeholder={
              REQUIRED_FIELDS.includes(field) ? messages.columnRequired : messages.noColumn
            }
            onChange={(heading?: string) => updateMapping({ [field]: heading ?? null })}
          />
        </LabelledField>
      ))}
      {(value?.dateOrder || AMBIGUOUS_DATE_PATTERN.test(timeOption?.example ?? '')) && (
        <LabelledField label={messages.dateOrder}>
          <Select<DateOrder>
            value={value?.dateOrder ?? preview.mapping.dateOrder}
            options={toSelectOptions(messages.order)}
            popupMatchSelectWidth={false}
            allowClear
            placeholder={messages.inferredOrder}
            onChange={(dateOrder) => updateMapping({ dateOrder })}
          />
        </LabelledField>
      )}
    </div>
  );
}

/** `detectedTimeZone` is the zone that the server uses while the field is empty. */
export function TimeZoneField({ detectedTimeZone }: { detectedTimeZone?: string }) {
  const messages = useMappingMessages();
  return (
    <Form.Item name="timeZone" label={messages.timeZone} extra={messages.timeZoneHelp}>
      <TimeZoneSelect allowClear placeholder={detectedTimeZone} />
    </Form.Item>
  );
}

export function KeepNamesField() {
  const messages = useMappingMessages();
  return (
    <CheckboxField name="keepNames" label={messages.keepNames} extra={messages.keepNamesHelp} />
  );
}
