#pragma once

/// Makes the CPU's long kernels run without the GIL. It must come before the first op.
void unlock_long_kernels();
