"""Imports of optional packages."""

from importlib import import_module
from types import ModuleType


def try_import(module_name: str, err_msg: str | None = None) -> ModuleType:
    """The module, or an `ImportError` that says which package to install."""
    try:
        return import_module(module_name)
    except ImportError as error:
        package = module_name.partition(".")[0]
        package = {"cv2": "opencv-python", "PIL": "pillow"}.get(package, package)
        advice = f"try_import: cannot import {module_name}; `pip install {package}` may supply it"
        raise ImportError(advice if err_msg is None else err_msg, name=module_name) from error
