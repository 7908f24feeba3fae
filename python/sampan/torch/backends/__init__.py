"""What programs ask about the libraries under PyTorch."""

from sampan.torch.backends import cuda as cuda
from sampan.torch.backends import cudnn as cudnn
from sampan.torch.backends import mps as mps
