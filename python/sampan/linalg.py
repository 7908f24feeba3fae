"""Linear algebra."""

from sampan._generated.linalg import *  # noqa: F403
from sampan._tensor.linalg import lu as lu  # type: ignore[assignment]
from sampan._tensor.linalg import qr as qr  # type: ignore[assignment]
