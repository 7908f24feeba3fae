// The cell that was last cut or copied, in any open tab of this site.
import type { Cell } from "./cell.js";
import { newToken } from "./token.js";

const otherTabs = new BroadcastChannel(`sampan cells ${new URL(".", document.baseURI).pathname}`);
let copied: Cell | undefined;

otherTabs.onmessage = ({ data }) => {
  copied = data;
};

export function copyCell(cell: Cell): void {
  copied = structuredClone(cell);
  otherTabs.postMessage(copied);
}

/** A new cell each time, with the outputs of the original. */
export const copiedCell = (): Cell | undefined =>
  copied && { ...structuredClone(copied), id: newToken() };
