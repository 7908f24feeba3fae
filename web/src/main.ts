import { currentKey, SHARED } from "./model/address.js";
import { Runner } from "./model/runner.js";

// Python takes longest to start, so it sets off before the page's own code is fetched.
const runner = new Runner(!currentKey().startsWith(SHARED));
import("./ui/start.js").then(({ start }) => start(runner));
