"""Data sets, and the loader that cuts them into batches."""

from sampan.io import get_worker_info as get_worker_info
from sampan.torch.utils.data._collate import default_collate as default_collate
from sampan.torch.utils.data._collate import default_convert as default_convert
from sampan.torch.utils.data.dataloader import DataLoader as DataLoader
from sampan.torch.utils.data.dataset import *  # noqa: F403
from sampan.torch.utils.data.sampler import *  # noqa: F403
