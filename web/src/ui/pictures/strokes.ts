// A drawing, and the 28 × 28 pixels that a network trained on MNIST expects of it.

/** A stroke's points go from 0 to 1 across the pad. */
export type Stroke = { x: number; y: number }[];

/** MNIST fits each digit into a smaller box, and puts its centre of mass in the middle. */
const [SIDE, BOX] = [28, 20];
const PEN = 2.4;

/** `scale` is the pad's side in the canvas's pixels. */
export function paint(
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  strokes: Stroke[],
  scale: number,
  lineWidth: number,
): void {
  Object.assign(context, { lineWidth, lineCap: "round", lineJoin: "round", strokeStyle: "#fff" });
  context.beginPath();
  for (const stroke of strokes) {
    // A line of no length would leave no dot.
    context.moveTo(stroke[0].x * scale - 0.01, stroke[0].y * scale);
    for (const { x, y } of stroke) context.lineTo(x * scale, y * scale);
  }
  context.stroke();
}

export function pixelsOf(strokes: Stroke[]): number[] {
  const [xs, ys] = [strokes.flat().map(({ x }) => x), strokes.flat().map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const scale = (BOX - PEN) / Math.max(Math.max(...xs) - left, Math.max(...ys) - top, 0.1);

  function render(dx: number, dy: number): number[] {
    const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d");
    if (!context) return [];
    context.translate(dx - left * scale, dy - top * scale);
    paint(context, strokes, scale, PEN);
    const { data } = context.getImageData(0, 0, SIDE, SIDE);
    return Array.from({ length: SIDE * SIDE }, (_, pixel) => data[4 * pixel + 3] / 255);
  }

  const first = render(PEN, PEN);
  const sum = (weight: (pixel: number) => number) =>
    first.reduce((total, ink, pixel) => total + ink * weight(pixel), 0);
  const centring = (place: (pixel: number) => number) => PEN + SIDE / 2 - sum(place) / sum(() => 1);
  return render(
    centring((pixel) => pixel % SIDE),
    centring((pixel) => Math.floor(pixel / SIDE)),
  );
}
