"""The ops of object detection, which Sampan leaves out."""

from typing import NoReturn

from sampan._modules.missing import POINTER


def yolo_box(*args: object, **kwargs: object) -> NoReturn:
    raise NotImplementedError(f"yolo_box: the YOLO ops are out of Sampan's scope. {POINTER}")


def yolo_loss(*args: object, **kwargs: object) -> NoReturn:
    raise NotImplementedError(f"yolo_loss: the YOLO ops are out of Sampan's scope. {POINTER}")
