import { Button, Popconfirm, Table, type TableProps } from 'antd';
import type { HTMLAttributes, ReactNode } from 'react';
import { useCommonMessages } from './messages.ts';
import './data-table.css';

interface Props<Row> extends Pick<TableProps<Row>, 'columns' | 'rowKey'> {
  rows: Row[];
  /** Undefined disables pagination. */
  pageSize?: number;
  /** Adds a last column with the buttons of each row. */
  renderActions?(row: Row): ReactNode;
}

/** In a narrow container the rows are laid out as cards, so that their buttons stay visible. */
export function DataTable<Row extends object>(props: Props<Row>) {
  const { columns = [], rows, rowKey = 'id', pageSize, renderActions } = props;
  const actions = {
    title: useCommonMessages().actions,
    align: 'right',
    render: renderActions,
  } as const;
  const labelledColumns = (renderActions ? [...columns, actions] : columns).map((column) => ({
    ...column,
    onCell: () => ({ 'data-label': column.title }) as HTMLAttributes<HTMLElement>,
  }));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
    <div className="data-table" tabIndex={0}>
      <Table<Row>
        size="small"
        rowKey={rowKey}
        columns={labelledColumns}
        dataSource={rows}
        pagination={!!pageSize && { pageSize, hideOnSinglePage: true, showSizeChanger: false }}
      />
    </div>
  );
}

interface RowActionProps {
  label: string;
  /** Used in the accessible name and in the confirmation. */
  rowName: string;
  /** With an icon, the label is only a tooltip. */
  icon?: ReactNode;
  /** Says what will be lost. If set, the button asks for confirmation. */
  warning?: string;
  disabled?: boolean;
  onClick(): void;
}

export function RowAction({ label, rowName, icon, warning, disabled, onClick }: RowActionProps) {
  const messages = useCommonMessages();
  const button = (
    <Button
      size="small"
      type={icon ? 'text' : 'default'}
      icon={icon}
      title={icon ? label : undefined}
      aria-label={`${label}: ${rowName}`}
      disabled={disabled}
      onClick={warning ? undefined : onClick}
    >
      {icon ? undefined : label}
    </Button>
  );
  if (!warning) return button;
  return (
    <Popconfirm
      title={`${label} · ${rowName}`}
      description={<p className="wrapping">{warning}</p>}
      placement="topRight"
      okText={label}
      cancelText={messages.cancel}
      okButtonProps={{ danger: true }}
      onConfirm={onClick}
    >
      {button}
    </Popconfirm>
  );
}
