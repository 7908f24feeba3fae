/** Named things, which go to the core as [name, value] entries. */
import { SampanError } from "./errors.js";

export type Named<T> = Readonly<Record<string, T>> | ReadonlyMap<string, T>;

/** By name, since a value may come from another realm. */
export function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function entriesOf<T>(caller: string, named: Named<T>): [string, T][] {
  if (classOf(named) === "Map") return [...(named as ReadonlyMap<string, T>)];
  if (classOf(named) === "Object") return Object.entries(named);
  throw new SampanError("Argument", `${caller}: give an object or a Map, got ${classOf(named)}`);
}

/** The same items, with `prefix` before each name. */
export function withPrefix<T>(prefix: string, named: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(named).map(([name, item]) => [prefix + name, item]));
}

/** The items whose names start with `prefix`, without it. */
export function underPrefix<T>(prefix: string, named: Record<string, T>): Record<string, T> {
  const chosen = Object.entries(named).filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(chosen.map(([name, item]) => [name.slice(prefix.length), item]));
}
