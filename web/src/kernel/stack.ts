import { inspect } from "node-inspect-extracted";
import type { Failure } from "./protocol.js";

/** The name by which a stack trace knows the cell that ran with this count. */
export const scriptName = (count: number): string => `sampan-cell-${count}`;

// V8 writes "at f (script:2:5)", and the other engines "f@script:2:5".
const FRAME = /^(?:\s*at (?:async )?(?:(.*) \()?|(.*)@)sampan-cell-(\d+):(\d+):\d+\)?$/gm;
const MAX_FRAMES = 10;

interface Frame {
  count: number;
  line: number;
  caller?: string;
}

function framesOf(error: Error, count: number): Frame[] {
  const { loc } = error as { loc?: { line: number } };
  if (error instanceof SyntaxError && loc) return [{ count, line: loc.line }];
  return [...(error.stack ?? "").matchAll(FRAME)].map(([, v8, other, count, line]) => ({
    count: Number(count),
    line: Number(line),
    caller: (v8 ?? other)?.replace(/^(eval|Object\.eval)$/, ""),
  }));
}

/**
 * Describes what cell `count` threw by the lines of cells alone, innermost first. `reached` is the
 * line at which the cell was, for a stack that does not say.
 */
export function describe(
  thrown: unknown,
  count: number,
  sources: Map<number, string>,
  reached?: number,
): Failure {
  if (!(thrown instanceof Error)) {
    const message = inspect(thrown);
    return { name: "Uncaught", message, text: `Uncaught ${message}` };
  }
  const frames = framesOf(thrown, count);
  if (reached && !frames.some((frame) => frame.count === count))
    frames.push({ count, line: reached });
  const places = frames.slice(0, MAX_FRAMES).map(({ count, line, caller }) => {
    const quoted = sources.get(count)?.split("\n")[line - 1]?.trim() ?? "";
    return `  Cell [${count}], line ${line}${caller ? `, in ${caller}` : ""}\n    ${quoted}`;
  });
  return {
    name: String(thrown.name),
    message: String(thrown.message),
    text: [String(thrown), ...places].join("\n"),
    line: frames.find((frame) => frame.count === count)?.line,
  };
}
