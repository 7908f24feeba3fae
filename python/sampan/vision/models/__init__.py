"""Networks that classify images."""

from sampan.vision.models._alexnet import *  # noqa: F403
from sampan.vision.models._googlenet import *  # noqa: F403
from sampan.vision.models.densenet import *  # noqa: F403
from sampan.vision.models.inceptionv3 import *  # noqa: F403
from sampan.vision.models.lenet import *  # noqa: F403
from sampan.vision.models.mobilenetv1 import *  # noqa: F403
from sampan.vision.models.mobilenetv2 import *  # noqa: F403
from sampan.vision.models.mobilenetv3 import *  # noqa: F403
from sampan.vision.models.resnet import *  # noqa: F403
from sampan.vision.models.shufflenetv2 import *  # noqa: F403
from sampan.vision.models.squeezenet import *  # noqa: F403
from sampan.vision.models.vgg import *  # noqa: F403
