"""Where PyTorch keeps `Parameter`, and Paddle too."""

from sampan.nn._parameter import Parameter as Parameter
