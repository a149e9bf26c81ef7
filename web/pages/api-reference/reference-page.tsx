import { Input } from 'antd';
import { useState } from 'react';
import type { ApiDocument, Operation } from '../../../server/app/openapi/describe-api.ts';
import { buildRequestPath, useApi } from '../../components/api.ts';
import { DownloadButton } from '../../components/controls.tsx';
import { EmptyState, PageHeader, Panel, QueryBoundary } from '../../components/layout.tsx';
import { formatSchema } from './format-schema.ts';
import { useMessages } from './messages.ts';
import './reference.css';

interface ListedOperation extends Operation {
  method: string;
  path: string;
}

function formatContentSchema({ content }: Pick<Operation['responses'][string], 'content'> = {}) {
  const json = content?.['application/json'];
  return json && formatSchema(json.schema);
}

function formatParameters({ parameters }: Operation): string | undefined {
  if (!parameters.length) return undefined;
  return formatSchema({
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  });
}

function OperationDetails({ operation }: { operation: ListedOperation }) {
  const messages = useMessages();
  const { method, path, summary, requestBody, responses, 'x-role': role } = operation;
  const sections = {
    [messages.parameters]: formatParameters(operation),
    [messages.body]: requestBody && (formatContentSchema(requestBody) ?? messages.file),
    [messages.response]: responses[200]
      ? (formatContentSchema(responses[200]) ?? messages.file)
      : messages.noContent,
  };
  return (
    <details className="operation">
      <summary>
        <code>
          <b>{method}</b> {path}
        </code>{' '}
        <span lang="en">{summary}</span>{' '}
        <span className="tag">{role === 'anyone' ? messages.anyone : messages.roles[role]}</span>
      </summary>
      <div className="columns">
        {Object.entries(sections)
          .filter(([, schemaText]) => schemaText)
          .map(([title, schemaText]) => (
            <div key={title}>
              <h3>{title}</h3>
              <pre>{schemaText}</pre>
            </div>
          ))}
      </div>
    </details>
  );
}

function searchOperations({ paths }: ApiDocument, search: string): ListedOperation[] {
  const operations = Object.entries(paths).flatMap(([path, byMethod]) =>
    Object.entries(byMethod).map(([key, rest]) => ({ ...rest, path, method: key.toUpperCase() })),
  );
  const term = search.trim().toLowerCase();
  return operations.filter(({ method, path, summary }) =>
    `${method} ${path} ${summary}`.toLowerCase().includes(term),
  );
}

function OperationList({ operations }: { operations: ListedOperation[] }) {
  const messages = useMessages();
  if (!operations.length) return <EmptyState title={messages.none} hint={messages.noneHint} />;
  return [...new Set(operations.flatMap(({ tags }) => tags))].sort().map((tag) => (
    <Panel key={tag} title={tag}>
      {operations
        .filter(({ tags }) => tags.includes(tag))
        .map((operation) => (
          <OperationDetails key={operation.operationId} operation={operation} />
        ))}
    </Panel>
  ));
}

export default function ReferencePage() {
  const messages = useMessages();
  const [search, setSearch] = useState('');
  const documentQuery = useApi('GET /api/openapi.json', {}, { live: false });
  return (
    <>
      <PageHeader
        title={messages.title}
        description={
          <>
            {messages.description} <code>Authorization: Bearer TOKEN</code>
          </>
        }
        actions={
          <DownloadButton href={buildRequestPath('GET /api/openapi.json')} download>
            {messages.download}
          </DownloadButton>
        }
      />
      <Input
        type="search"
        aria-label={messages.search}
        placeholder={messages.search}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <QueryBoundary query={documentQuery}>
        {(api) => <OperationList operations={searchOperations(api, search)} />}
      </QueryBoundary>
    </>
  );
}
