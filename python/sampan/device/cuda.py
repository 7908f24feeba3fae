"""What programs ask before they choose a GPU."""

from sampan.device import device_count as device_count
from sampan.device import synchronize as synchronize


def is_available() -> bool:
    return device_count() > 0


def empty_cache() -> None:
    """Gives back the GPU memory that no tensor holds, of which there is none."""
