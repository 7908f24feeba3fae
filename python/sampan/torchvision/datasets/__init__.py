"""Data sets of images."""

from sampan.torchvision.datasets.cifar import CIFAR10, CIFAR100
from sampan.torchvision.datasets.folder import DatasetFolder, ImageFolder
from sampan.torchvision.datasets.mnist import MNIST, FashionMNIST
from sampan.torchvision.datasets.vision import VisionDataset

__all__ = [
    "CIFAR10",
    "CIFAR100",
    "MNIST",
    "DatasetFolder",
    "FashionMNIST",
    "ImageFolder",
    "VisionDataset",
]
