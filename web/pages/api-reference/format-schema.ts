import type { JsonSchema } from '../../../server/app/openapi/describe-api.ts';

/** zod bounds every integer by `MAX_SAFE_INTEGER`, which is not worth showing. */
const isExplicitLimit = (value: unknown) => Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER;

const ANNOTATION_KEYS = ['default', 'minimum', 'maximum', 'maxLength', 'maxItems'] as const;

function formatAnnotations(schema: JsonSchema): string {
  const limits = ANNOTATION_KEYS.filter(
    (key) => schema[key] !== undefined && isExplicitLimit(schema[key]),
  );
  const annotations = [
    schema.description,
    ...limits.map((key) => `${key} ${JSON.stringify(schema[key])}`),
  ];
  const text = annotations.filter(Boolean).join(' · ');
  return text && `  // ${text}`;
}

function formatProperties({ properties = {}, required = [] }: JsonSchema): string {
  const lines = Object.entries(properties as Record<string, JsonSchema>).map(
    ([name, field]) =>
      `${name}${required.includes(name) ? '' : '?'}: ${formatSchema(field)}${formatAnnotations(field)}`,
  );
  return `{\n${lines.join('\n').replace(/^/gm, '  ')}\n}`;
}

/** Formats `schema` in the syntax of a TypeScript type, which is quicker to read. */
export function formatSchema(schema: JsonSchema): string {
  const variants = schema.anyOf ?? schema.oneOf;
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (variants) return variants.map(formatSchema).join(' | ');
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.allOf) return schema.allOf.map(formatSchema).join(' & ');
  if (schema.prefixItems)
    return `[${(schema.prefixItems as JsonSchema[]).map(formatSchema).join(', ')}]`;
  if (schema.items) return `Array<${formatSchema(schema.items as JsonSchema)}>`;
  if (schema.properties) return formatProperties(schema);
  if (schema.type === 'object') {
    return `Record<string, ${formatSchema((schema.additionalProperties ?? {}) as JsonSchema)}>`;
  }
  return schema.format ?? [schema.type ?? 'any'].flat().join(' | ');
}
