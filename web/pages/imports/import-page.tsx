import { InboxOutlined, LoadingOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Alert, Button, Upload } from 'antd';
import { startTransition, useRef, useState } from 'react';
import { useSearchParams } from 'react-router';
import { ApiError } from '../../../common/api-client.ts';
import { LIMIT_MESSAGES, LIMITS } from '../../../common/file-limits.ts';
import { api, useErrorText } from '../../components/api.ts';
import { EmptyState, PageHeader, Panel } from '../../components/layout.tsx';
import { useLanguage } from '../../components/messages.ts';
import { ImportForm } from './import-form.tsx';
import { ImportHistory, ImportOutcome } from './import-results.tsx';
import { useMessages } from './messages.ts';
import './imports.css';

export interface UploadedFile {
  id: string;
  name: string;
}

function DropZone({ onUploaded }: { onUploaded(upload: UploadedFile): void }) {
  const messages = useMessages();
  const language = useLanguage();
  const getErrorText = useErrorText();
  const abortController = useRef<AbortController>(undefined);
  const { mutate, reset, isPending, error, variables } = useMutation({
    async mutationFn(file: File) {
      // Checked here, because a browser uploads the whole file before it reads a 413 response.
      if (file.size > LIMITS.fileBytes) {
        throw new ApiError(413, { error: LIMIT_MESSAGES.fileBytes[language] });
      }
      abortController.current = new AbortController();
      const { name } = file;
      const input = { query: { name }, upload: file, signal: abortController.current.signal };
      return { ...(await api('POST /api/uploads', input)), name };
    },
    onSuccess: (upload) => onUploaded(upload),
  });

  function cancelUpload() {
    abortController.current?.abort();
    reset();
  }

  if (isPending) {
    return (
      <Panel role="status">
        <EmptyState icon={<LoadingOutlined />} title={messages.uploading(variables.name)}>
          <Button onClick={cancelUpload}>{messages.cancel}</Button>
        </EmptyState>
      </Panel>
    );
  }
  return (
    <>
      {error && (
        <Alert
          type="error"
          showIcon
          title={messages.readFailed(variables.name)}
          description={getErrorText(error)}
        />
      )}
      <Upload.Dragger
        hasControlInside={false}
        showUploadList={false}
        beforeUpload={(file) => {
          mutate(file);
          return Upload.LIST_IGNORE;
        }}
      >
        <EmptyState icon={<InboxOutlined />} title={messages.drop} hint={messages.containers}>
          <span className="muted small">{messages.collectors}</span>
        </EmptyState>
      </Upload.Dragger>
    </>
  );
}

export default function ImportPage() {
  const messages = useMessages();
  const [upload, setUpload] = useState<UploadedFile>();
  // The import id is in the URL, so that a reload keeps showing a long import's progress.
  const [search, setSearch] = useSearchParams();
  const importId = Number(search.get('import'));

  function showImport(id?: number) {
    // One transition for both updates. Otherwise the drop zone would flash between them.
    startTransition(() => {
      setSearch(id ? { import: String(id) } : {}, { replace: true });
      setUpload(undefined);
    });
  }

  function renderStep() {
    if (upload) return <ImportForm upload={upload} onClose={showImport} />;
    if (importId)
      return <ImportOutcome key={importId} id={importId} onReset={() => showImport()} />;
    return <DropZone onUploaded={setUpload} />;
  }

  return (
    <>
      <PageHeader title={messages.importFile} description={messages.description} />
      {renderStep()}
      {!upload && <ImportHistory onDeleted={(id) => id === importId && showImport()} />}
    </>
  );
}
