import { Alert, Button } from 'antd';
import type { ResponseBody } from '../../../server/app/api-types.ts';
import type { Mapping } from '../../../server/corpus/sources/mapping.ts';
import { useFormatter } from '../../components/formatter.ts';
import { MappingForm } from '../../components/mapping/mapping-form.tsx';
import { useMappingMessages } from '../../components/mapping/messages.ts';
import { lacksRequiredColumns, PreviewTable } from '../../components/mapping/preview-table.tsx';
import type { ConnectionKind } from '../../components/sources/connection-fields.tsx';
import { useMessages } from './messages.ts';

export type ConnectionTestResult = ResponseBody<'POST /api/live-sources/test'>;

interface Props {
  kind: ConnectionKind;
  testResult: ConnectionTestResult;
  mapping: Mapping | null;
  onMappingChange(mapping: Mapping): void;
  /** Called with another collection or key that the user selected. */
  onSelectAlternative(name: string): void;
}

export function ConnectionTestView({
  kind,
  testResult,
  mapping,
  onMappingChange,
  onSelectAlternative,
}: Props) {
  const messages = useMessages();
  const { chooseColumns } = useMappingMessages();
  const { number } = useFormatter();
  const { size, others, preview } = testResult;
  if (!preview.headings.length && !preview.rejected) {
    const alternatives = others.length > 0 && (
      <div className="row">
        {messages.alternatives}
        {others.map((name) => (
          <Button key={name} size="small" onClick={() => onSelectAlternative(name)}>
            {name}
          </Button>
        ))}
      </div>
    );
    const description = (
      <div className="stack">
        {messages.noRecordsHelp}
        {alternatives}
      </div>
    );
    return <Alert type="info" showIcon title={messages.noRecords} description={description} />;
  }
  const { format, headings } = preview;
  const lacksColumns = lacksRequiredColumns(preview);
  const notes = [
    kind !== 'http' && messages.found(number(size), kind),
    format && format !== 'table' && messages.recognised(format),
    lacksColumns && chooseColumns,
  ].filter(Boolean);
  return (
    <>
      {notes.length > 0 && (
        <Alert type={format ? 'success' : 'info'} showIcon title={notes.join(' ')} />
      )}
      {headings.length > 0 && (
        <MappingForm preview={preview} value={mapping} onChange={onMappingChange} />
      )}
      {!lacksColumns && <PreviewTable preview={preview} />}
    </>
  );
}
