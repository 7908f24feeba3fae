"""What Paddle keeps under this name."""

import typing as _typing

from sampan.utils import dlpack as dlpack
from sampan.utils import unique_name as unique_name
from sampan.utils._nesting import *  # noqa: F403
from sampan.utils.install_check import run_check as run_check

if _typing.TYPE_CHECKING:
    from sampan.utils import download as download

_lazy = ("download",)
