/** A whole request and its answer, for Python's HTTP libraries, which find no sockets in Pyodide. */
export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  timeoutMs?: number;
}

export interface HttpResponse {
  status: number;
  reason: string;
  /** Where redirects have led. */
  url: string;
  /** One to a line. */
  headers: string;
}

/** Blocks until the answer is whole. A string says what went wrong. */
export type Send = (request: HttpRequest, body?: Uint8Array) => [HttpResponse, Uint8Array] | string;
