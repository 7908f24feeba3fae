#include "cuda/map.cuh"

namespace sampan::nv {

void CudaBackend::map(const fn::Unary& f, View out, View x) { map_any(*this, f, out, x); }

}  // namespace sampan::nv
