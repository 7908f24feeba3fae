"""Data sets, and the loader that cuts them into batches."""

from sampan.io._dataset import Dataset, TensorDataset
from sampan.io._loader import DataLoader

__all__ = ["DataLoader", "Dataset", "TensorDataset"]
