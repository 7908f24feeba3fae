import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PictureOf } from "../../kernel/picture.js";
import { t } from "../../words/index.js";

type Image = PictureOf<"images">["images"][number];

function imageDataOf({ width, height, pixels }: Image): ImageData {
  const bytes = atob(pixels);
  const isGrey = bytes.length === width * height;
  const rgba = new Uint8ClampedArray(4 * width * height).map((_, i) => {
    const [pixel, channel] = [i >> 2, i & 3];
    return channel === 3 ? 255 : bytes.charCodeAt(isGrey ? pixel : 3 * pixel + channel);
  });
  return new ImageData(rgba, width, height);
}

function ImageView({ image }: { image: Image }): VNode {
  const { width, height, label } = image;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(imageDataOf(image), 0, 0);
  }, [image]);
  return (
    <figure style={{ "--width": width }}>
      <canvas
        ref={canvas}
        width={width}
        height={height}
        role="img"
        aria-label={label || t.figure}
      />
      {label && <figcaption>{label}</figcaption>}
    </figure>
  );
}

export function Images({ images }: PictureOf<"images">): VNode {
  return (
    <div class="images">
      {images.map((image, index) => (
        <ImageView key={index} image={image} />
      ))}
    </div>
  );
}
