"""What `Model.fit`, `evaluate` and `predict` call along the way."""

from sampan.hapi.callbacks import *  # noqa: F403
from sampan.hapi.callbacks import __all__ as __all__
