"""LeNet, for grey images of 28 by 28 pixels."""

from sampan import nn
from sampan.vision.models._classifier import Classifier

__all__ = ["LeNet"]


class LeNet(Classifier):
    """Two convolutions and three linear layers. With no classes, it gives the features."""

    def __init__(self, num_classes: int = 10) -> None:
        super().__init__(num_classes, with_pool=False)
        self.features = nn.Sequential(
            *(nn.Conv2D(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2D(2, 2)),
            *(nn.Conv2D(6, 16, 5), nn.ReLU(), nn.MaxPool2D(2, 2)),
        )
        if num_classes > 0:
            self.fc = nn.Sequential(*map(nn.Linear, (400, 120, 84), (120, 84, num_classes)))
