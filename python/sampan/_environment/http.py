"""Sends what urllib and requests ask for through the host, since Pyodide has no sockets."""

from email import message_from_string
from email.message import Message
from importlib import import_module
from io import BytesIO
from typing import Any, NamedTuple

from pyodide.ffi import to_js


class _Response(NamedTuple):
    status: int
    reason: str
    url: str
    headers: Message
    body: bytes


def _send(method: str, url: str, headers: dict[str, str], body: Any, timeout: object) -> _Response:
    request: dict[str, object] = {"method": method, "url": url, "headers": headers}
    if isinstance(timeout, int | float) and timeout > 0:
        request["timeoutMs"] = max(round(1000 * timeout), 1)
    body = body.read() if hasattr(body, "read") else body
    body = body.encode() if isinstance(body, str) else body
    arguments = [request] if body is None else [request, bytes(body)]
    as_object = import_module("js").Object.fromEntries
    answer = import_module("_sampan_host").send(*to_js(arguments, dict_converter=as_object))
    if isinstance(answer, str):
        raise (TimeoutError if "TimeoutError" in answer else ConnectionError)(answer)
    about, contents = answer[0], answer[1].to_bytes()
    fields = message_from_string(about.headers)
    if method != "HEAD":
        # The host has unpacked the body.
        for name in ("Content-Encoding", "Transfer-Encoding", "Content-Length"):
            del fields[name]
        fields["Content-Length"] = str(len(contents))
    return _Response(about.status, about.reason, about.url, fields, contents)


def adapt_urllib(module: Any) -> None:
    def open_by_host(_handler: object, request: Any) -> Any:
        headers = dict(request.header_items())
        try:
            got = _send(
                request.get_method(), request.full_url, headers, request.data, request.timeout
            )
        except OSError as error:
            raise module.URLError(error) from None
        response = module.addinfourl(BytesIO(got.body), got.headers, got.url, got.status)
        response.msg = response.reason = got.reason
        return response

    # Every opener has this handler. That for HTTPS exists only with the module `ssl`.
    module.HTTPHandler.http_open = module.HTTPHandler.https_open = open_by_host
    module.HTTPHandler.https_request = module.HTTPHandler.http_request
    if hasattr(module, "HTTPSHandler"):
        module.HTTPSHandler.https_open = open_by_host


def adapt_urllib3(connection: Any) -> None:
    """Its own way for WebAssembly does not work in Node, and does not say why a request failed."""

    def send_request(request: Any) -> Any:
        try:
            got = _send(request.method, request.url, request.headers, request.body, request.timeout)
        except TimeoutError as error:
            raise connection._TimeoutError(str(error), request=request) from None
        except ConnectionError as error:
            raise connection._RequestError(str(error), request=request) from None
        return connection.EmscriptenResponse(got.status, dict(got.headers), got.body, request)

    connection.send_request = connection.send_streaming_request = send_request
