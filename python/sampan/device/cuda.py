"""What programs ask before they choose a GPU."""

from sampan.device import device_count as device_count


def is_available() -> bool:
    return device_count() > 0
