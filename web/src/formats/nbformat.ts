// The shape of Jupyter's format 4, by which both the page and `sampan site` check a notebook.
import * as v from "valibot";

const text = v.pipe(
  v.union([v.string(), v.array(v.string())]),
  v.transform((lines) => [lines].flat().join("").replaceAll("\r\n", "\n")),
);
export const dictionary = v.record(v.string(), v.unknown());
const metadata = v.nullish(dictionary, () => ({}));
const count = v.fallback(v.nullable(v.pipe(v.number(), v.integer(), v.minValue(0))), null);
const id = v.fallback(v.optional(v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/))), undefined);

const output = v.variant("output_type", [
  v.object({ output_type: v.literal("stream"), name: v.optional(v.string(), "stdout"), text }),
  v.object({ output_type: v.literal("display_data"), data: metadata, metadata }),
  v.object({
    output_type: v.literal("execute_result"),
    execution_count: count,
    data: metadata,
    metadata,
  }),
  v.object({
    output_type: v.literal("error"),
    ename: v.optional(v.string(), ""),
    evalue: v.optional(v.string(), ""),
    traceback: v.optional(v.array(v.string()), () => []),
  }),
]);

const cell = v.object({
  id,
  cell_type: v.picklist(["code", "markdown", "raw"]),
  source: v.optional(text, ""),
  metadata,
  attachments: v.optional(v.record(v.string(), dictionary)),
  execution_count: count,
  outputs: v.nullish(v.array(output), () => []),
});

const notebook = v.object({ cells: v.array(cell), metadata });

export type StoredCell = v.InferOutput<typeof cell>;
export type StoredOutput = v.InferOutput<typeof output>;

export function isFormat4(json: unknown): boolean {
  const { nbformat } = Object(json);
  return typeof nbformat !== "number" || nbformat === 4;
}

export const parseNbformat = (json: unknown) => v.safeParse(notebook, json, { abortEarly: true });
