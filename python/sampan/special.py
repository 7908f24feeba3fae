"""Functions of `paddle`, where PyTorch has them."""

from sampan import expm1 as expm1
from sampan import logsumexp as logsumexp
from sampan import softmax as softmax
