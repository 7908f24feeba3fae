"""Linear algebra."""

from sampan._generated.linalg import *  # noqa: F403
