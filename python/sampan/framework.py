"""Second names for parts of `paddle`, which older programs use."""

from sampan import CPUPlace as CPUPlace
from sampan import CUDAPlace as CUDAPlace
from sampan import get_default_dtype as get_default_dtype
from sampan import in_dynamic_mode as in_dynamic_mode
from sampan import no_grad as no_grad
from sampan import seed as seed
from sampan import set_default_dtype as set_default_dtype
from sampan._files import load as load
from sampan._files import save as save
from sampan._functions.flags import get_flags as get_flags
from sampan._functions.flags import set_flags as set_flags
from sampan.nn._parameter import ParamAttr as ParamAttr
from sampan.nn._parameter import Parameter as Parameter
