"""Networks that classify images."""

from sampan.vision.models._alexnet import *  # noqa: F403
from sampan.vision.models._mobilenet import *  # noqa: F403
from sampan.vision.models.lenet import *  # noqa: F403
from sampan.vision.models.resnet import *  # noqa: F403
from sampan.vision.models.vgg import *  # noqa: F403
