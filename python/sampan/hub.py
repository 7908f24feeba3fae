"""Models that a folder or a repository offers through the functions in its `hubconf.py`."""

import builtins
import os
import re
import runpy
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sampan import _files
from sampan._bridge.place import making_on
from sampan.utils import download

__all__ = ["help", "list", "load", "load_state_dict_from_url"]

#: The address of a branch's archive, and the default branch.
_SOURCES = {
    "github": ("https://github.com/{}/archive/{}.zip", "main"),
    "gitee": ("https://gitee.com/{}/repository/archive/{}.zip", "master"),
}


def _folder(repo_dir: str, source: str, force_reload: bool) -> str:
    if source == "local":
        return os.path.abspath(repo_dir)
    if source not in _SOURCES:
        raise ValueError(f'hub: source must be "github", "gitee" or "local", got {source!r}')
    if not (named := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?::(\w[\w./-]*))?", repo_dir)):
        raise ValueError(f'hub: expected "owner/name" or "owner/name:branch", got {repo_dir!r}')
    address, default_branch = _SOURCES[source]
    repository, branch = named[1], named[2] or default_branch
    cache = download.cache_folder("hub") / source / repository / branch.replace("/", "_")
    url = address.format(repository, branch)
    return download.get_path_from_url(url, cache, check_exist=not force_reload)


@contextmanager
def _hubconf(repo_dir: str, source: str, force_reload: bool) -> Iterator[dict[str, Any]]:
    """The names that `hubconf.py` defines, in a block that can import the modules beside it."""
    folder = _folder(repo_dir, source, force_reload)
    sys.path.insert(0, folder)
    try:
        yield runpy.run_path(os.path.join(folder, "hubconf.py"), run_name="hubconf")
    finally:
        sys.path.remove(folder)


def _entry(names: dict[str, Any], model: str) -> Callable[..., Any]:
    if not callable(entry := names.get(model)):
        raise RuntimeError(f"hub: hubconf.py has no function {model!r}")
    return entry  # type: ignore[no-any-return]


def list(repo_dir: str, source: str = "github", force_reload: bool = False) -> builtins.list[str]:
    """The names of the models. This runs the repository's code."""
    with _hubconf(repo_dir, source, force_reload) as names:
        return sorted(k for k, value in names.items() if callable(value) and k[0] != "_")


def help(
    repo_dir: str, model: str, source: str = "github", force_reload: bool = False
) -> str | None:
    """The docstring of a model. This runs the repository's code."""
    with _hubconf(repo_dir, source, force_reload) as names:
        return _entry(names, model).__doc__


def load(
    repo_dir: str, model: str, source: str = "github", force_reload: bool = False, **kwargs: Any
) -> Any:
    """What the function `model` returns for `kwargs`."""
    with _hubconf(repo_dir, source, force_reload) as names:
        needed = names.get("dependencies", ())
        if missing := [k for k in needed if k not in sys.modules and find_spec(k) is None]:
            raise RuntimeError(f"hub: {model} needs the packages {', '.join(missing)}")
        return _entry(names, model)(**kwargs)


def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    check_hash: str | bool = False,
    file_name: str | None = None,
    map_location: str | None = None,
) -> Any:
    """`paddle.load` of a file that is downloaded once. `check_hash` may be its MD5 hash.

    `map_location` is a device, or "numpy" for arrays.
    """
    if check_hash is True or not download.is_url(url):
        raise ValueError(f"hub: expected an HTTP address and an MD5 hash, got {url}, {check_hash}")
    folder = model_dir or download.cache_folder("hub") / "checkpoints"
    path = Path(folder, file_name or download.file_name(url))
    if not download.is_intact(path, check_hash or None):
        download.fetch(url, path, check_hash or None)
    as_arrays = map_location in ("numpy", "np")
    with making_on(None if as_arrays else map_location):
        return _files.load(str(path), return_numpy=as_arrays)
