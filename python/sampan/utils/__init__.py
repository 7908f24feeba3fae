"""What Paddle keeps under this name."""

import typing as _typing

from sampan.utils import dlpack as dlpack
from sampan.utils import unique_name as unique_name
from sampan.utils._nesting import assert_same_structure as assert_same_structure
from sampan.utils._nesting import flatten as flatten
from sampan.utils._nesting import is_sequence as is_sequence
from sampan.utils._nesting import map_structure as map_structure
from sampan.utils._nesting import pack_sequence_as as pack_sequence_as
from sampan.utils._nesting import to_sequence as to_sequence
from sampan.utils.install_check import run_check as run_check

if _typing.TYPE_CHECKING:
    from sampan.utils import download as download
    from sampan.utils import lazy_import as lazy_import
    from sampan.utils._versions import deprecated as deprecated
    from sampan.utils._versions import require_version as require_version
    from sampan.utils.lazy_import import try_import as try_import

# Without `flatten`, which would hide the one from `paddle`.
__all__ = ["deprecated", "require_version", "run_check", "try_import"]
_lazy = ("download", "lazy_import")
_lazy_names = {
    "deprecated": "_versions",
    "require_version": "_versions",
    "try_import": "lazy_import",
}
