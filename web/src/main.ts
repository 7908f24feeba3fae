import { Runner } from "./model/runner.js";

// Python takes longest to start, so it sets off before the page's own code is fetched.
const runner = new Runner();
import("./ui/start.js").then(({ start }) => start(runner));
