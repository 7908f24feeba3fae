import { styleText } from "node:util";

/**
 * Progress goes to stderr, which leaves stdout to the programs that are run.
 * @param {string} text
 */
export function say(text) {
  console.error(process.stderr.isTTY ? styleText("cyan", `» ${text}`) : `» ${text}`);
}

/** @param {number} start a reading of `performance.now()` */
export function since(start) {
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}
