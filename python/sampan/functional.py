"""Functions of `paddle`, where PyTorch has them. `split` takes PyTorch's arguments."""

from sampan import atleast_1d as atleast_1d
from sampan import atleast_2d as atleast_2d
from sampan import atleast_3d as atleast_3d
from sampan import broadcast_shapes as broadcast_shapes
from sampan import einsum as einsum
from sampan import meshgrid as meshgrid
from sampan import norm as norm
from sampan import unique_consecutive as unique_consecutive
from sampan.compat import split as split
