import { DownloadOutlined } from '@ant-design/icons';
import { Button, type ButtonProps } from 'antd';
import { type ComponentProps, cloneElement, type ReactElement, useId } from 'react';
import { useFormatter } from './formatter.ts';

interface LabelledFieldProps {
  label: string;
  /** In pixels. A field grows on a narrow screen. */
  width?: number;
  /** The control, which receives the `id` that the label refers to. */
  children: ReactElement<{ id?: string }>;
}

/** A small label above a control, outside of a form. */
export function LabelledField({ label, width = 130, children }: LabelledFieldProps) {
  const id = useId();
  return (
    <div className="field" style={{ width }}>
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id })}
    </div>
  );
}

interface DateTimePickerProps {
  id?: string;
  /** An ISO 8601 date or date-time. */
  value?: string;
  onChange?(value: string | undefined): void;
  withTime?: boolean;
  placeholder?: string;
}

/** Converts `value` to local time in `timeZone`. The `sv` locale formats dates as ISO 8601. */
function toLocalDateTime(value: string, timeZone: string): string {
  const hasOffset = /T.*(Z|[+-]\d\d:\d\d)$/.test(value);
  if (!hasOffset) return value.includes('T') ? value : `${value}T00:00`;
  return new Date(value).toLocaleString('sv', { timeZone }).replace(' ', 'T');
}

/** A native date or date-time input, in the topic's time zone. */
export function DateTimePicker({
  id,
  value,
  onChange,
  withTime,
  placeholder,
}: DateTimePickerProps) {
  const { timeZone } = useFormatter();
  const hasTime = withTime || value?.includes('T');
  const truncateToInput = (dateTime: string) => dateTime.slice(0, hasTime ? 16 : 10);
  return (
    <span className="date-time" data-placeholder={value ? undefined : placeholder}>
      <input
        id={id}
        className="input"
        type={hasTime ? 'datetime-local' : 'date'}
        min={truncateToInput('1970-01-01T00:00')}
        max={truncateToInput('2099-12-31T23:59')}
        value={value ? truncateToInput(toLocalDateTime(value, timeZone)) : ''}
        onChange={({ target }) => onChange?.(target.value || undefined)}
      />
    </span>
  );
}

export const LinkButton = (props: ComponentProps<'button'>) => (
  <button type="button" className="link" {...props} />
);

export const toSelectOptions = <Key extends string>(labels: Record<Key, string>) =>
  Object.entries<string>(labels).map(([value, label]) => ({ value: value as Key, label }));

export const toNamedOptions = (items: { id: number; name: string }[]) =>
  items.map(({ id, name }) => ({ value: id, label: name }));

/** `title` is the tooltip, and the accessible name unless `aria-label` is set. */
export const IconButton = (props: ButtonProps) => (
  <Button type="text" size="small" aria-label={props.title} {...props} />
);

export const DownloadButton = (props: ButtonProps) => (
  <Button icon={<DownloadOutlined aria-hidden />} {...props} />
);
