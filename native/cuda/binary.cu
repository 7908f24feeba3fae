#include "cuda/map.cuh"

namespace sampan::nv {

void CudaBackend::map(const fn::Binary& f, View out, View x, View y) {
  map_any(*this, f, out, x, y);
}

}  // namespace sampan::nv
