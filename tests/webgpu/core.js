// Runs the core's C++ tests on WebGPU: node core.js MOST_ON_CPU [GoogleTest's options]
import { fileURLToPath } from "node:url";
import instantiate from "../../build/wasm/tests/webgpu/test-webgpu.cjs";
import { Backend } from "../../dist/wasm/src/webgpu/backend.js";
import { connectByWorker } from "../../dist/wasm/src/webgpu/connection.js";

const [mostOnCpu, ...options] = process.argv.slice(2);
const core = await instantiate({ preRun: [({ ENV }) => Object.assign(ENV, process.env)] });
const connection = await connectByWorker();
const backend = new Backend(core, connection);
if (mostOnCpu !== "default") backend.mostOnCpu = Number(mostOnCpu);
core.reads = () => backend.gpu.queue.counts.reads;
process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
process.exitCode = core.callMain(options);
console.log(connection.abilities.name, JSON.stringify(backend.gpu.queue.counts));
