/** Finds the tensors and sublayers of a layer, wherever its fields hold them. */
import { classOf } from "../entries.js";
import { SampanError } from "../errors.js";
import { Optimizer } from "../optimizer/optimizer.js";
import { Tensor } from "../tensor.js";
import type { Layer } from "./layer.js";

/** Where something is: its name, and what holds it. */
interface Place {
  readonly item: object;
  readonly key?: unknown;
  readonly holder?: Place;
}

/**
 * Every layer and tensor that can be reached from `root`. One that layers and arrays share comes
 * once for each path to it, but no path runs in a circle.
 *
 * Other holders are searched once each, since they may be large graphs of a program's data. They
 * come last, since an optimizer's stored state counts on the order of the rest.
 */
export function* findMembers(
  root: Layer,
  isLayer: (item: object) => item is Layer,
  fieldsOf: (layer: Layer) => object,
): Generator<Place> {
  const deferred = new Map<object, Place>();
  function* search(holder: Place): Generator<Place> {
    const { item: whole } = holder;
    for (const [key, item] of partsOf(isLayer(whole) ? fieldsOf(whole) : whole)) {
      if (typeof item !== "object" || item === null) continue;
      const place = { item, key, holder };
      if (item instanceof Tensor) yield place;
      else if (isLayer(item) || Array.isArray(item)) {
        if (isWithin(holder, item)) continue;
        if (isLayer(item)) yield place;
        yield* search(place);
      } else if (mayHoldMembers(item) && !deferred.has(item)) deferred.set(item, place);
    }
  }
  yield { item: root };
  yield* search({ item: root });
  // A map's iterator also visits what is added along the way.
  for (const place of deferred.values()) yield* search(place);
}

/** The names that lead to a place, such as "heads.a.weight". */
export function pathOf(place: Place): string {
  const names = [];
  for (let at = place; at.holder; at = at.holder) {
    if (!["string", "number", "bigint", "boolean"].includes(typeof at.key)) {
      const reason = `a member's key must be a string or a number, got ${classOf(at.key)}`;
      throw new SampanError("Type", `Layer: ${reason}`);
    }
    names.push(at.key);
  }
  return names.reverse().join(".");
}

function mayHoldMembers(item: object): boolean {
  return ["Object", "Map", "Set"].includes(classOf(item)) && !(item instanceof Optimizer);
}

function partsOf(whole: object): Iterable<[key: unknown, part: unknown]> {
  if (classOf(whole) === "Map") return whole as Map<unknown, unknown>;
  if (classOf(whole) === "Set") return [...(whole as Set<unknown>)].entries();
  if (Array.isArray(whole)) return whole.entries();
  const symbols = Object.getOwnPropertySymbols(whole);
  return [...Object.keys(whole), ...symbols].map((key) => [key, Reflect.get(whole, key)]);
}

function isWithin(place: Place, item: object): boolean {
  for (let at: Place | undefined = place; at; at = at.holder) if (at.item === item) return true;
  return false;
}
