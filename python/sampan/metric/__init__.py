"""Measures of a model's predictions, added up over batches."""

from sampan._generated.metric import accuracy
from sampan.metric.metrics import Accuracy, Auc, Metric, Precision, Recall

__all__ = ["Accuracy", "Auc", "Metric", "Precision", "Recall", "accuracy"]
