"""Data sets, and the loader that cuts them into batches."""

from sampan.io._batch_sampler import *  # noqa: F403
from sampan.io._dataset import *  # noqa: F403
from sampan.io._loader import DataLoader as DataLoader
from sampan.io._sampler import *  # noqa: F403
from sampan.io._worker import get_worker_info as get_worker_info
from sampan.io.dataloader.collate import default_collate_fn as default_collate_fn
