"""The module in which Paddle keeps DLPack."""

from sampan.utils import dlpack as dlpack
