"""Published weights, which are downloaded once."""

import os
import re
from pathlib import Path
from typing import Any

from sampan.torch.serialization import load
from sampan.utils import download

__all__ = ["download_url_to_file", "get_dir", "load_state_dict_from_url", "set_dir"]

#: A published file's name has the start of its SHA-256 hash, as in resnet18-f37072fd.pth.
_HASH_IN_NAME = re.compile(r"-([0-9a-f]+)\.")
_chosen: dict[str, str] = {}


def get_dir() -> str:
    """The folder of downloads: that of `set_dir`, or one in TORCH_HOME, or Sampan's cache."""
    home = os.environ.get("TORCH_HOME")
    default = Path(home, "hub").expanduser() if home else download.cache_folder("hub")
    return _chosen.get("folder", str(default))


def set_dir(d: str | os.PathLike[str]) -> None:
    _chosen["folder"] = os.path.expanduser(d)


def download_url_to_file(
    url: str, dst: str | os.PathLike[str], hash_prefix: str | None = None, progress: bool = True
) -> None:
    """Writes `dst` only if all of it arrives, and its SHA-256 hash starts with `hash_prefix`."""
    if not download.is_url(url):
        raise ValueError(f"hub: expected an HTTP address, got {url!r}")
    download.fetch(url, Path(dst).expanduser(), None, hash_prefix, progress)


def load_state_dict_from_url(
    url: str,
    model_dir: str | os.PathLike[str] | None = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = False,
) -> Any:
    """`torch.load` of a file, which is downloaded unless `model_dir` has it."""
    if (name := file_name or download.file_name(url)) in ("", ".", ".."):
        raise ValueError(f"hub: the address must end in a file's name, got {url!r}")
    path = Path(model_dir or Path(get_dir(), "checkpoints"), name)
    if not path.exists():
        in_name = _HASH_IN_NAME.search(name)
        if check_hash and not in_name:
            raise ValueError(f"hub: check_hash needs a name such as net-f37072fd.pth, got {name}")
        download_url_to_file(url, path, in_name[1] if in_name and check_hash else None, progress)
    return load(path, map_location, weights_only=weights_only)
