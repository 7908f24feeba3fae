#pragma once

namespace sampan {

/// Turns the recording of gradients on or off in this thread, until the end of the scope.
class GradMode {
 public:
  explicit GradMode(bool enabled);
  ~GradMode();
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;

 private:
  bool previous_;
};

/// Paddle's `no_grad`, until the end of the scope.
struct NoGrad : GradMode {
  NoGrad() : GradMode(false) {}
};

}  // namespace sampan
