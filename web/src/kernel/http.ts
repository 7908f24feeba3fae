import type { Send } from "../../../python/host/http.js";

/** The browser sends its own, and asking for another would need the server's consent first. */
const BROWSERS_OWN = /^(user-agent|accept-encoding|connection|host|content-length)$/i;

export const send: Send = ({ method, url, headers, timeoutMs = 0 }, body) => {
  const request = new XMLHttpRequest();
  try {
    request.open(method, url, false);
    request.responseType = "arraybuffer";
    request.timeout = timeoutMs;
    for (const [name, value] of Object.entries(headers)) {
      if (!BROWSERS_OWN.test(name)) request.setRequestHeader(name, value);
    }
    request.send(body as Uint8Array<ArrayBuffer> | undefined);
  } catch (error) {
    if ((error as Error).name !== "NetworkError") return String(error);
    return (
      `${url} cannot be read: the browser is offline, or the server does not let other sites read ` +
      "its files. Download the file yourself, and drop it on the page"
    );
  }
  const { status, statusText: reason, responseURL } = request;
  const response = { status, reason, url: responseURL, headers: request.getAllResponseHeaders() };
  return [response, new Uint8Array(request.response)];
};
