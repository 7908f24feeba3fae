"""Data sets of images."""

from sampan.vision.datasets.cifar import Cifar10, Cifar100
from sampan.vision.datasets.folder import DatasetFolder, ImageFolder
from sampan.vision.datasets.mnist import MNIST, FashionMNIST

__all__ = ["MNIST", "Cifar10", "Cifar100", "DatasetFolder", "FashionMNIST", "ImageFolder"]
