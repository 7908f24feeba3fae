// Tensors as grids, each after the inputs that made it.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Ask } from "../../kernel/client.js";
import type { Element, PictureOf } from "../../kernel/picture.js";
import { t } from "../../words/index.js";
import { Text } from "../output/Text.js";
import { GridView, inFull } from "./GridView.js";
import { bracketed, flatten, type Position, unflatten } from "./positions.js";
import "./grid.css";

type Tensor = PictureOf<"tensor">;

/** The grids of a picture are counted from its inputs to its result, which is the last. */
interface Pointer {
  picture: Tensor;
  place: number;
  position: Position;
  value: Element | undefined;
}

const MAX_NAMED = 6;

const gridsOf = ({ inputs, grid }: Tensor) => [
  ...inputs,
  { grid, name: inputs.length > 0 ? t.result : "" },
];

/** For each grid, the elements that made the pointed one, or that it went into. */
function linksOf({ picture, place, position }: Pointer): (number[] | undefined)[] {
  const { inputs } = picture;
  const flat = flatten(position, gridsOf(picture)[place].grid.shape);
  if (place === inputs.length) return inputs.map(({ made }) => made[flat] ?? []);
  const results = inputs[place].made.flatMap((from, result) => (from.includes(flat) ? result : []));
  return [...inputs.map(() => undefined), results];
}

function sentence({ picture, place, position, value }: Pointer, links: (number[] | undefined)[]) {
  const grids = gridsOf(picture);
  const named = (name: string, at: Position) => (at.length ? name + bracketed(at) : name || "[]");
  const linked = grids.flatMap(({ name, grid }, index) => {
    const flats = links[index] ?? [];
    const first = flats.slice(0, MAX_NAMED).map((flat) => named(name, unflatten(flat, grid.shape)));
    const rest = flats.length > MAX_NAMED ? ` ${t.andMore(flats.length - MAX_NAMED)}` : "";
    return flats.length > 0 ? first.join(" ") + rest : [];
  });
  const arrow = place === picture.inputs.length ? "←" : "→";
  const own = `${named(grids[place].name, position)} = ${inFull(value)}`;
  return linked.length > 0 ? `${own} ${arrow} ${linked.join("; ")}` : own;
}

export function Tensors(props: { pictures: Tensor[]; text: string; ask: Ask }): VNode {
  const { pictures, text, ask } = props;
  const [asText, setAsText] = useState(false);
  const [pointer, setPointer] = useState<Pointer>();
  const links = useMemo(() => (pointer ? linksOf(pointer) : []), [pointer]);
  const invitation = pictures.some(({ inputs }) => inputs.length > 0) ? t.pointAtResult : "";

  function derivation(picture: Tensor, index: number): VNode {
    const isPointed = pointer?.picture === picture;
    const grids = gridsOf(picture).map(({ grid, name }, place) => (
      <GridView
        key={place}
        grid={grid}
        name={name}
        ask={ask}
        pointed={isPointed && pointer.place === place ? pointer.position : undefined}
        lit={isPointed ? links[place] : undefined}
        onPoint={(position, value) => setPointer({ picture, place, position, value })}
      />
    ));
    return (
      <div key={index} class="derivation">
        {grids.slice(0, -1)}
        <div class="result">
          {grids.length > 1 && <span class="ops">{picture.ops.join(" ")}</span>}
          {grids.at(-1)}
        </div>
      </div>
    );
  }

  return (
    <div class="tensor-view">
      <button
        type="button"
        class="outlined"
        aria-pressed={asText}
        onClick={() => setAsText(!asText)}
      >
        {t.text}
      </button>
      <Text class="value" text={text} hidden={!asText} />
      <div hidden={asText}>
        <div class="derivations">{pictures.map(derivation)}</div>
        <p class="readout" aria-live="polite">
          {pointer ? <code>{sentence(pointer, links)}</code> : invitation}
        </p>
      </div>
    </div>
  );
}
