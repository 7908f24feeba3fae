"""The conversion that `tv_tensors` and the transforms both need."""

from typing import Any

from sampan.torch._lifting import wrap
from sampan.vision.image import is_picture
from sampan.vision.transforms._planes import Image, array_of, tensor_of


def pil_to_tensor(pic: Image) -> Any:
    """Pillow's image in CHW, with its values unchanged."""
    if not is_picture(pic):
        raise TypeError(f"pil_to_tensor: give Pillow's image, got {type(pic).__name__}")
    pixels = array_of("pil_to_tensor", pic).transpose(2, 0, 1)
    # Pillow's true is the byte 255.
    return wrap(tensor_of(pixels != 0 if pic.mode == "1" else pixels))
