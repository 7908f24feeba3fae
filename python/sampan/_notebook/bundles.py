"""The forms in which Jupyter would show a value."""

import sys
from binascii import b2a_base64
from contextlib import suppress
from typing import Any

PICTURE = "application/vnd.sampan.picture.v1+json"

Bundle = dict[str, object]

_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
}
_BINARY = ("image/png", "image/jpeg")


def in_base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def _form(value: object, media: str) -> str | None:
    # Asking the type passes over classes, and objects that claim to have every attribute.
    if not hasattr(type(value), _METHODS[media]):
        return None
    form = getattr(value, _METHODS[media])()
    if isinstance(form, tuple):
        form, _metadata = form
    if isinstance(form, bytes):
        return in_base64(form) if media in _BINARY else form.decode()
    return form if isinstance(form, str) else None


def bundle_of(value: Any) -> Bundle:
    bundle: Bundle = {"text/plain": repr(value)}
    for media in _METHODS:
        with suppress(Exception):
            if (form := _form(value, media)) is not None:
                bundle[media] = form
    if (figures := sys.modules.get("matplotlib.figure")) and isinstance(value, figures.Figure):
        from sampan._notebook.figures import take_png

        bundle["image/png"] = in_base64(take_png(value))
    return bundle
