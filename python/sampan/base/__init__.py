"""The part of Paddle's insides that the safetensors package calls."""

from sampan.base import core as core
