"""Mixed precision: products in 16 bits, and what needs range in 32."""

from sampan.amp._casting import auto_cast as auto_cast
from sampan.amp._casting import autocast as autocast
from sampan.amp._casting import get_autocast_cpu_dtype as get_autocast_cpu_dtype
from sampan.amp._casting import get_autocast_dtype as get_autocast_dtype
from sampan.amp._casting import get_autocast_gpu_dtype as get_autocast_gpu_dtype
from sampan.amp._casting import is_autocast_enabled as is_autocast_enabled
from sampan.amp._casting import is_bfloat16_supported as is_bfloat16_supported
from sampan.amp._casting import is_float16_supported as is_float16_supported
from sampan.amp._decorate import decorate as decorate
from sampan.amp._scaler import GradScaler as GradScaler
