// Downloads one wheel into the cache, for a Python that cannot wait for a promise.
import { packageOfFile } from "./lock.js";
import { obtain } from "./wheels.js";

const wheel = packageOfFile(process.argv[2]);
if (wheel) await obtain(wheel).catch((error) => console.log(error.message));
