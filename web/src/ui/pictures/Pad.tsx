import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Ask } from "../../kernel/client.js";
import type { PictureOf } from "../../kernel/picture.js";
import type { Questions } from "../../kernel/protocol.js";
import { t } from "../../words/index.js";
import { clamp } from "./positions.js";
import { paint, pixelsOf, type Stroke } from "./strokes.js";

type Guess = ReturnType<Questions["guess"]>;

const [SIDE, PEN] = [448, 30];
const STEP = 1 / 14;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};
const NO_SCORES: number[] = Array(10).fill(0);

/** The network's reading of the strokes. It is asked one question at a time, however fast they come. */
function useGuess(strokes: Stroke[], source: string, ask: Ask): Guess | undefined {
  const [last, setLast] = useState<{ strokes: Stroke[]; guess?: Guess }>({ strokes });
  const asking = useRef(false);
  useEffect(() => {
    if (asking.current || last.strokes === strokes) return;
    if (strokes.length === 0) return setLast({ strokes });
    asking.current = true;
    ask("guess", source, pixelsOf(strokes))
      .catch((error: Error) => ({ error: error.message }))
      .then((guess) => {
        asking.current = false;
        setLast({ strokes, guess: guess ?? null });
      });
  }, [strokes, last]);
  return last.guess;
}

function reading(guess: Guess | undefined): string {
  if (guess === undefined) return t.padEmpty;
  if (guess === null) return t.padGone;
  return "error" in guess
    ? guess.error
    : t.padReads(guess.scores.indexOf(Math.max(...guess.scores)));
}

export function Pad({ source, ask }: PictureOf<"pad"> & { ask: Ask }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [{ strokes, x, y, down }, setPen] = useState({
    strokes: [] as Stroke[],
    x: 0.5,
    y: 0.5,
    down: false,
  });
  const guess = useGuess(strokes, source, ask);

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    context?.clearRect(0, 0, SIDE, SIDE);
    if (context) paint(context, strokes, SIDE, PEN);
  }, [strokes]);

  const move = (x: number, y: number, down: boolean) =>
    setPen((pen) => {
      const point = { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
      if (!down) return { ...pen, ...point, down };
      const begun = pen.down ? pen.strokes : [...pen.strokes, []];
      return { strokes: begun.with(-1, [...begun[begun.length - 1], point]), ...point, down };
    });

  function onPointer(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    move((event.clientX - left) / width, (event.clientY - top) / height, event.buttons === 1);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === " ") move(x, y, !down);
    else if (event.key in ARROWS) move(x + ARROWS[event.key][0], y + ARROWS[event.key][1], down);
    else return;
    event.preventDefault();
  }

  return (
    <div class="pad">
      <div class="paper" style={{ "--x": x, "--y": y }}>
        {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes the arrows. */}
        <canvas
          ref={canvas}
          width={SIDE}
          height={SIDE}
          role="application"
          aria-label={t.pad}
          tabIndex={0}
          onPointerDown={onPointer}
          onPointerMove={onPointer}
          onPointerUp={onPointer}
          onKeyDown={onKeyDown}
        />
      </div>
      <div class="guess">
        <p aria-live="polite">{reading(guess)}</p>
        <ol start={0}>
          {(guess && "scores" in guess ? guess.scores : NO_SCORES).map((score, digit) => (
            <li key={digit} style={{ "--score": score }} title={`${Math.round(100 * score)}%`}>
              {digit}
            </li>
          ))}
        </ol>
        <button
          type="button"
          class="outlined"
          onClick={() => setPen({ strokes: [], x, y, down: false })}
        >
          {t.clear}
        </button>
      </div>
    </div>
  );
}
