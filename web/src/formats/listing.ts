// notebooks.json, in which `sampan site` tells the page of a teacher's course.
import * as v from "valibot";

/** A page, a chapter, or a chapter with a page of its own. */
export interface Entry {
  title: string;
  path?: string;
  children?: Entry[];
}

const entry: v.GenericSchema<Entry> = v.object({
  title: v.string(),
  path: v.optional(v.string()),
  children: v.optional(v.array(v.lazy(() => entry))),
});

const label = v.object({ name: v.string(), text: v.string(), isHeading: v.boolean() });

export const listing = v.object({
  /** Of the notebooks that name none themselves. */
  dialect: v.optional(v.picklist([2, 3]), 3),
  /** In the order of reading. */
  notebooks: v.array(
    v.object({ path: v.string(), title: v.string(), labels: v.optional(v.array(label)) }),
  ),
  contents: v.optional(v.array(entry), []),
  /** What a notebook's code may read or import. */
  files: v.array(v.object({ path: v.string(), size: v.number() })),
});

export type Listing = v.InferOutput<typeof listing>;
