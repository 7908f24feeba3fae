/** An error whose message tells the user all there is to know, so no stack is shown with it. */
export class Failure extends Error {}

/**
 * Names something that these scripts cannot install, with the one line that installs it.
 * @param {string} what
 * @param {{ debian: string, mac: string }} lines
 */
export function missing(what, { debian, mac }) {
  const line = process.platform === "darwin" ? mac : `sudo apt-get install ${debian}`;
  return new Failure(`Sampan needs ${what}. To install it:\n  ${line}`);
}

/** @param {unknown} error */
export function report(error) {
  console.error(error instanceof Failure ? error.message : error);
}
