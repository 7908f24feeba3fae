"""Networks that classify images, and their published weights."""

from sampan.torchvision.models._alexnet import *  # noqa: F403
from sampan.torchvision.models._weights import *  # noqa: F403
from sampan.torchvision.models.densenet import *  # noqa: F403
from sampan.torchvision.models.mobilenetv2 import *  # noqa: F403
from sampan.torchvision.models.mobilenetv3 import *  # noqa: F403
from sampan.torchvision.models.resnet import *  # noqa: F403
from sampan.torchvision.models.squeezenet import *  # noqa: F403
from sampan.torchvision.models.vgg import *  # noqa: F403
