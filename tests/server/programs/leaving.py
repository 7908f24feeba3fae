"""Process 1 leaves in the way that the argument names, before it has asked for its rank."""

import os
import signal
import sys

import paddle
import paddle.distributed as dist

if os.environ["PMI_RANK"] == "0":
    dist.init_parallel_env()
    dist.all_reduce(paddle.ones([1]))
elif sys.argv[1] == "raises":
    print(1 / 0)
elif sys.argv[1] == "is killed":
    os.kill(os.getpid(), signal.SIGKILL)
