"""What Paddle keeps under this name."""

from sampan.utils import dlpack as dlpack
from sampan.utils import unique_name as unique_name
from sampan.utils._nesting import *  # noqa: F403
from sampan.utils.install_check import run_check as run_check
