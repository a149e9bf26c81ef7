import { CheckCircleOutlined } from '@ant-design/icons';
import { Alert, Button, Form, Input, Select } from 'antd';
import { useState } from 'react';
import type { Mapping } from '../../../server/corpus/sources/mapping.ts';
import type { Preview } from '../../../server/ingestion/mapping/preview.ts';
import { api, useAction, useApi } from '../../components/api.ts';
import { useHasRole, useSources } from '../../components/context.ts';
import { LinkButton, toNamedOptions } from '../../components/controls.tsx';
import { NOT_BLANK } from '../../components/form-fields.tsx';
import { useFormatter } from '../../components/formatter.ts';
import { Panel, QueryPanel } from '../../components/layout.tsx';
import {
  KeepNamesField,
  MappingForm,
  TimeZoneField,
} from '../../components/mapping/mapping-form.tsx';
import { useMappingMessages } from '../../components/mapping/messages.ts';
import { lacksRequiredColumns, PreviewTable } from '../../components/mapping/preview-table.tsx';
import type { UploadedFile } from './import-page.tsx';
import { useMessages } from './messages.ts';

interface Props {
  preview: Preview;
  mapping: Mapping | null;
  onMappingChange(mapping: Mapping): void;
}

function UploadPreview({ preview, mapping, onMappingChange }: Props) {
  const messages = useMessages();
  const { chooseColumns } = useMappingMessages();
  const { number } = useFormatter();
  const { format, readable, skipped, rejected } = preview;
  // A collector format has known columns. A generic table's are inferred, so they are shown.
  const [showsColumns, setShowsColumns] = useState(!format || format === 'table' || !!mapping);
  const lacksColumns = lacksRequiredColumns(preview);
  return (
    <>
      {lacksColumns && <Alert type="info" showIcon title={chooseColumns} />}
      {format && (
        <div className="row">
          <CheckCircleOutlined aria-hidden />
          <strong>
            {mapping
              ? messages.customMapping
              : format === 'table'
                ? messages.table
                : messages.recognised(format)}
          </strong>
          <span className="muted">
            {messages.previewCounts(number(readable + skipped + rejected), number(readable))}
          </span>
          {!showsColumns && (
            <LinkButton onClick={() => setShowsColumns(true)}>{messages.changeColumns}</LinkButton>
          )}
        </div>
      )}
      {showsColumns && <MappingForm preview={preview} value={mapping} onChange={onMappingChange} />}
      {mapping && <p className="muted small">{messages.mappingSaved}</p>}
      {!lacksColumns && <PreviewTable preview={preview} />}
    </>
  );
}

interface Values {
  /** 0 creates a new source. */
  sourceId: number;
  sourceName: string;
  timeZone?: string;
  keepNames?: boolean;
}

type ImportFormProps = { upload: UploadedFile; onClose(id?: number): void };

/** `onClose` receives the id of the started import, or undefined if the upload was discarded. */
export function ImportForm({ upload, onClose }: ImportFormProps) {
  const messages = useMessages();
  const isAdmin = useHasRole('admin');
  const [form] = Form.useForm<Values>();
  const [mapping, setMapping] = useState<Mapping>();
  const sourceId = Form.useWatch('sourceId', form) || undefined;
  const timeZone = Form.useWatch('timeZone', form);
  const sources = useSources().filter(({ kind }) => kind === 'file');
  const params = { id: upload.id };
  const readOptions = { sourceId, timeZone, mapping };
  const preview = useApi(
    'POST /api/uploads/:id/preview',
    { params, body: readOptions },
    { live: false },
  );
  const startImport = useAction('POST /api/imports', { form, onSuccess: ({ id }) => onClose(id) });

  function discardUpload() {
    // Errors are ignored: the upload may already be gone from the server.
    api('DELETE /api/uploads/:id', { params }).catch(() => {});
    onClose();
  }

  function selectSource(id: number) {
    form.setFieldValue('keepNames', sources.find((source) => source.id === id)?.keepNames);
  }

  return (
    <>
      <QueryPanel
        className="stack"
        title={upload.name}
        actions={<Button onClick={discardUpload}>{messages.anotherFile}</Button>}
        query={preview}
      >
        {(data) => (
          <UploadPreview
            preview={data}
            mapping={mapping ?? data.chosen}
            onMappingChange={setMapping}
          />
        )}
      </QueryPanel>
      <Panel>
        <Form
          form={form}
          layout="vertical"
          initialValues={{ sourceId: 0, sourceName: removeExtension(upload.name) }}
          onFinish={({ sourceName, keepNames }) =>
            startImport.mutate({
              body: { ...readOptions, uploadId: upload.id, sourceName, keepNames },
            })
          }
        >
          <div className="columns form-columns">
            <Form.Item name="sourceId" label={messages.source}>
              <Select
                onChange={selectSource}
                options={[{ value: 0, label: messages.newSource }, ...toNamedOptions(sources)]}
              />
            </Form.Item>
            {!sourceId && (
              <Form.Item name="sourceName" label={messages.sourceName} rules={NOT_BLANK}>
                <Input maxLength={100} />
              </Form.Item>
            )}
            <TimeZoneField detectedTimeZone={preview.data?.timeZone} />
          </div>
          {isAdmin && <KeepNamesField />}
          <Button
            type="primary"
            htmlType="submit"
            loading={startImport.isPending}
            disabled={!preview.data?.readable && !preview.data?.skipped}
          >
            {messages.start}
          </Button>
        </Form>
      </Panel>
    </>
  );
}

function removeExtension(name: string): string {
  return name.replace(/(?<=.)(\.(csv|tsv|txt|jsonl?|ndjson|xlsx|gz))+$/i, '').slice(0, 100);
}
