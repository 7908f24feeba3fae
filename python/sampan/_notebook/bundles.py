"""The forms in which Jupyter would show a value, found without IPython."""

from binascii import b2a_base64
from contextlib import suppress
from typing import Any

from sampan._cells.lazy_ipython import Bundle

PICTURE = "application/vnd.sampan.picture.v1+json"

_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/json": "_repr_json_",
}


def in_base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def _ask(value: object, method: str, **options: object) -> tuple[Any, Any]:
    """A form and its metadata, each None where there is none."""
    with suppress(Exception):
        # Asking the type passes over classes, and objects that claim to have every attribute.
        if hasattr(type(value), method):
            answer = getattr(value, method)(**options)
            form, metadata = answer if isinstance(answer, tuple) else (answer, None)
            return form, metadata
    return None, None


def bundle_of(value: object) -> tuple[Bundle, Bundle]:
    """The forms, and the metadata of those that have any."""
    forms, notes = _ask(value, "_repr_mimebundle_", include=None, exclude=None)
    bundle, metadata = dict(forms or {}), dict(notes or {})
    if "text/plain" not in bundle:
        bundle["text/plain"] = repr(value)
    for media in _METHODS.keys() - bundle.keys():
        form, note = _ask(value, _METHODS[media])
        if isinstance(form, (dict, list) if media == "application/json" else (str, bytes)):
            bundle[media] = form
            if note:
                metadata[media] = note
    return bundle, metadata


def _json_safe(value: Any) -> object:
    if isinstance(value, dict):
        return {str(key): _json_safe(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [_json_safe(item) for item in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else repr(value)
    return value if value is None or isinstance(value, (str, int)) else str(value)


def _encoded(media: str, form: object) -> object:
    if not isinstance(form, bytes):
        return form if media == PICTURE else _json_safe(form)
    is_text = media.startswith("text/") or media.endswith("+xml")
    return form.decode(errors="replace") if is_text else in_base64(form)


def for_json(bundle: Bundle, metadata: Bundle) -> Bundle:
    """The fields of a Display in web/src/kernel/output.ts."""
    forms = {media: _encoded(media, form) for media, form in bundle.items()}
    return {"bundle": forms} | ({"metadata": _json_safe(metadata)} if metadata else {})
