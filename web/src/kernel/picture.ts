// What the notebook can draw. Pictures are saved inside notebooks, and so may come from anyone:
// the page draws only those that pass these schemas. python/sampan/_notebook makes most of them.
import * as v from "valibot";

/** The media type of a picture, among the forms of one output. */
export const PICTURE = "application/vnd.sampan.picture.v1+json";
/** A tensor of up to so many elements travels whole. */
export const WHOLE = 4096;
/** A grid shows at most so many rows, and as many columns. */
export const WINDOW = 32;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const words = v.pipe(v.string(), v.maxLength(1000));
const upTo = <Item extends v.GenericSchema>(length: number, item: Item) =>
  v.pipe(v.array(item), v.maxLength(length));

/** Text stands for what JSON cannot hold: "nan", "inf", "-inf", complex numbers, huge integers. */
const element = v.union([v.number(), v.boolean(), words]);

const grid = v.object({
  shape: upTo(64, count),
  dtype: words,
  /** The least and the greatest finite element, by which the cells are shaded. */
  range: v.tuple([v.number(), v.number()]),
  /** In row-major order: every element or, where there is a `source`, the first window. */
  values: upTo(WHOLE, element),
  /** The name under which the kernel holds a tensor that is too large to travel whole. */
  source: v.optional(words),
});

const input = v.object({
  /** The variable that holds it, or "" if none does. */
  name: words,
  grid,
  /** For each element of the result, the elements of this input that made it. Both are flat. */
  made: upTo(WHOLE, upTo(WHOLE, count)),
});

const node = v.object({
  /** The op that made it, or "" for a leaf. */
  op: words,
  /** The variable that holds it, or "" if none does. */
  name: words,
  /** A few characters: the numbers if there are few, and otherwise the shape. */
  value: words,
  /** Likewise, once a backward pass has been through it. */
  grad: v.nullable(words),
  /** Whether gradients flow through it. */
  tracked: v.boolean(),
  /** Positions among the nodes. */
  inputs: upTo(100, count),
});

const image = v.object({
  width: v.pipe(count, v.minValue(1), v.maxValue(256)),
  height: v.pipe(count, v.minValue(1), v.maxValue(256)),
  /** Row by row, a byte for each pixel if it is grey or three if it is RGB, in base64. */
  pixels: v.pipe(v.string(), v.maxLength(2 ** 18), v.base64()),
  label: words,
});

/** A curve has a gap where y is null. */
const curve = v.object({
  name: v.string(),
  points: upTo(50_000, v.tuple([v.number(), v.nullable(v.number())])),
});

const tensor = v.object({
  kind: v.literal("tensor"),
  grid,
  /** The ops that led from the inputs to this tensor, in order. */
  ops: upTo(100, words),
  inputs: upTo(6, input),
});

/** The time that a layout takes grows fast with the arrows. */
const nodes = v.pipe(
  upTo(100, node),
  v.minLength(1),
  v.check((all) => all.flatMap(({ inputs }) => [...new Set(inputs)]).length <= 300),
);

/** A short list or tuple of tensors shows them side by side. */
export const tensorPictures = upTo(6, tensor);

export const picture = v.variant("kind", [
  tensor,
  v.object({ kind: v.literal("graph"), nodes }),
  v.object({ kind: v.literal("images"), images: upTo(100, image) }),
  v.object({ kind: v.literal("chart"), curves: upTo(6, curve) }),
  v.object({ kind: v.literal("progress"), label: words, done: count, total: v.nullable(count) }),
  /** `source` names the function that the kernel calls with each drawing. */
  v.object({ kind: v.literal("pad"), source: words }),
]);

export type Picture = v.InferOutput<typeof picture>;
export type PictureOf<Kind> = Extract<Picture, { kind: Kind }>;
export type Grid = v.InferOutput<typeof grid>;
export type Element = v.InferOutput<typeof element>;
