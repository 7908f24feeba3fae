/** Between tensors and the pixels of a canvas. */
import { checkArguments } from "./arguments.js";
import { toTensor } from "./data.js";
import { SampanError } from "./errors.js";
import { $concat, $full } from "./generated/ops.js";
import { noGrad, scope } from "./scope.js";
import { Tensor } from "./tensor.js";

/** What an `ImageData` has: rows of red, green, blue and alpha bytes. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray | Uint8Array;
}

/** `ImageData` where the program's types have it. */
type Image = typeof globalThis extends { ImageData: { prototype: infer Own } } ? Own : Pixels;

export interface ImageOptions {
  /** The order of the axes. The default, "CHW", is the one that convolutions take. */
  dataFormat?: "CHW" | "HWC";
}

/** The shares of red, green and blue in a grey, from ITU-R BT.601. */
const LUMA = [0.299, 0.587, 0.114];

function isChannelsFirst(name: string, { dataFormat = "CHW" }: ImageOptions): boolean {
  if (dataFormat === "CHW" || dataFormat === "HWC") return dataFormat === "CHW";
  throw new SampanError("Value", `${name}: dataFormat must be "CHW" or "HWC", got ${dataFormat}`);
}

/** An image as a tensor: by default float32 from 0 to 1, of shape [3, height, width]. */
export function fromImageData(
  image: Pixels,
  options: ImageOptions & {
    /** 1 for grey, 3 for red, green and blue, or 4 to keep the alpha. */
    channels?: 1 | 3 | 4;
    /** "uint8" keeps the levels from 0 to 255. */
    dtype?: "float32" | "uint8";
  } = {},
): Tensor {
  checkArguments("fromImageData", arguments, 1, ["channels", "dataFormat", "dtype"]);
  const { channels = 3, dtype = "float32" } = options;
  const refuse = (reason: string) => new SampanError("Value", `fromImageData: ${reason}`);
  if (![1, 3, 4].includes(channels)) throw refuse(`channels must be 1, 3 or 4, got ${channels}`);
  if (dtype !== "float32" && dtype !== "uint8") {
    throw refuse(`dtype must be "float32" or "uint8", got ${dtype}`);
  }
  if (
    image?.data?.BYTES_PER_ELEMENT !== 1 ||
    image.data.length !== 4 * image.width * image.height
  ) {
    throw refuse("give an ImageData, with 4 bytes for each pixel, as a canvas's getImageData does");
  }
  return scope(() => {
    const rgba = toTensor(image.data, { shape: [image.height, image.width, 4] });
    let levels = rgba.index(`..., :${Math.max(channels, 3)}`).astype("float32");
    if (channels === 1) levels = levels.matmul(toTensor(LUMA, { shape: [3, 1] }));
    if (isChannelsFirst("fromImageData", options)) levels = levels.transpose([2, 0, 1]);
    return (dtype === "uint8" ? levels.round().astype(dtype) : levels.divide(255)).contiguous();
  });
}

/**
 * A tensor of shape [height, width], or with 1, 3 or 4 channels, as an image for `putImageData`.
 * Floats and bools run from 0 to 1 and integers from 0 to 255. Both are clipped, and NaN is 0.
 */
export function toImageData(tensor: Tensor, options: ImageOptions = {}): Image {
  checkArguments("toImageData", arguments, 1, ["dataFormat"]);
  const first = isChannelsFirst("toImageData", options);
  if (!(tensor instanceof Tensor) || tensor.isComplex()) {
    throw new SampanError("Type", "toImageData: give a tensor of real numbers");
  }
  const { shape } = tensor;
  const [channels, height, width] =
    shape.length === 2 ? [1, ...shape] : first ? shape : [shape[2], ...shape];
  if (shape.length > 3 || ![1, 3, 4].includes(channels) || !height || !width) {
    const wanted = `[H, W] or ${first ? "[C, H, W]" : "[H, W, C]"}, where C is 1, 3 or 4`;
    throw new SampanError("Value", `toImageData: expected ${wanted}, got [${shape.join(", ")}]`);
  }
  const rgba = () => {
    const scaled = tensor.astype("float32").multiply(tensor.isInteger() ? 1 : 255);
    const last = shape.length === 2 ? scaled.unsqueeze(2) : first ? scaled.moveaxis(0, 2) : scaled;
    if (channels === 4) return last;
    const opaque = $full([height, width, 1], 255, { dtype: "float32" });
    return $concat([last.expand([height, width, 3]), opaque], { axis: 2 });
  };
  const data = new Uint8ClampedArray(scope(() => noGrad(rgba).data<Float32Array>()));
  // Node has no ImageData. The libraries that draw there take this shape of object.
  const image = "ImageData" in globalThis ? new ImageData(data, width) : { width, height, data };
  return image as Image;
}
