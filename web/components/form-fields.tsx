import { UploadOutlined } from '@ant-design/icons';
import { Button, Checkbox, Form, type FormItemProps, Select, type SelectProps, Upload } from 'antd';
import { toSelectOptions } from './controls.tsx';
import { BROWSER_TIME_ZONE } from './formatter.ts';
import { useCommonMessages } from './messages.ts';

export const REQUIRED = [{ required: true }];
/** Also rejects a string of white space. */
export const NOT_BLANK = [{ required: true, whitespace: true }];

export function CheckboxField({ label, ...props }: FormItemProps) {
  return (
    <Form.Item valuePropName="checked" {...props}>
      <Checkbox>{label}</Checkbox>
    </Form.Item>
  );
}

type SelectFieldProps = FormItemProps & { labels: Record<string, string> };

export function SelectField({ labels, ...props }: SelectFieldProps) {
  return (
    <Form.Item {...props}>
      <Select options={toSelectOptions(labels)} />
    </Form.Item>
  );
}

function createTimeZoneOption(timeZone: string) {
  const offset = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'shortOffset' })
    .formatToParts()
    .find(({ type }) => type === 'timeZoneName');
  return { value: timeZone, label: timeZone === 'UTC' ? 'UTC' : `${timeZone} (${offset?.value})` };
}

let options: ReturnType<typeof createTimeZoneOption>[] | undefined;

/** Lists all time zones, the most likely first. It can be the control of a `Form.Item`. */
export function TimeZoneSelect(props: SelectProps<string>) {
  options ??= [
    ...new Set([BROWSER_TIME_ZONE, 'Asia/Shanghai', 'UTC', ...Intl.supportedValuesOf('timeZone')]),
  ].map(createTimeZoneOption);
  return (
    <Select
      options={options}
      showSearch={{
        filterOption: (input, option) =>
          String(option?.label).toLowerCase().includes(input.toLowerCase().replaceAll(' ', '_')),
      }}
      {...props}
    />
  );
}

export function UploadButton({ loading, onFile }: { loading: boolean; onFile(file: File): void }) {
  function beforeUpload(file: File) {
    onFile(file);
    return Upload.LIST_IGNORE;
  }
  return (
    <Upload showUploadList={false} beforeUpload={beforeUpload}>
      <Button type="primary" icon={<UploadOutlined aria-hidden />} loading={loading}>
        {useCommonMessages().chooseFile}
      </Button>
    </Upload>
  );
}
