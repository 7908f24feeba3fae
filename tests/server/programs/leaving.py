"""Process 1 leaves in the way that the argument names, while process 0 waits for it."""

import os
import signal
import sys

import paddle
import paddle.distributed as dist

dist.init_parallel_env()
if dist.get_rank() == 0:
    dist.all_reduce(paddle.ones([1]))
elif sys.argv[1] == "raises":
    print(1 / 0)
elif sys.argv[1] == "is killed":
    os.kill(os.getpid(), signal.SIGKILL)
