// Makes one request for a Python that cannot wait for a promise. Its input and its output are each
// a line of JSON and then the body.
import { buffer } from "node:stream/consumers";
import type { HttpRequest, HttpResponse } from "./http.js";

const input = await buffer(process.stdin);
const end = input.indexOf("\n");
const { url, method, headers, timeoutMs }: HttpRequest = JSON.parse(String(input.subarray(0, end)));
try {
  const body = end + 1 < input.length ? input.subarray(end + 1) : undefined;
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined;
  const answer = await fetch(url, { method, headers, body, signal });
  const contents = Buffer.from(await answer.arrayBuffer());
  const response: HttpResponse = {
    status: answer.status,
    reason: answer.statusText,
    url: answer.url,
    headers: Array.from(answer.headers, ([name, value]) => `${name}: ${value}\n`).join(""),
  };
  process.stdout.write(`${JSON.stringify(response)}\n`);
  process.stdout.write(contents);
} catch (error) {
  console.log(JSON.stringify(String((error as Error).cause ?? error)));
}
