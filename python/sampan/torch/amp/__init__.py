"""Mixed precision."""

from sampan.torch.amp.autocast_mode import autocast as autocast
from sampan.torch.amp.autocast_mode import is_autocast_available as is_autocast_available
from sampan.torch.amp.grad_scaler import GradScaler as GradScaler
