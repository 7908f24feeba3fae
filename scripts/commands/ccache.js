import { join } from "node:path";
import { condaPrefix } from "../tools/conda.js";

/** Installs ccache, and prints its path on the last line. */
export default async function ccache() {
  console.log(join(await condaPrefix("ccache", ["ccache=4.14"]), "bin/ccache"));
}
