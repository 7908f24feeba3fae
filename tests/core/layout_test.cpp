// Broadcasting, views and indexing, against plain arithmetic on coordinates.
#include "dice.h"

namespace sampan {
namespace {

Ints coordinates(int64_t position, const Shape& shape) {
  Ints at(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    at[axis] = position % shape[axis];
  return at;
}

/// The flat position that `at` reads in a tensor of `shape`, which may broadcast.
int64_t position_of(const Ints& at, const Shape& shape) {
  int64_t position = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    position = position * shape[axis] + at[at.size() - shape.size() + axis] % shape[axis];
  }
  return position;
}

/// The positions that Python's slice takes, found by walking.
Ints walk(const Slice& slice, int64_t size) {
  const int64_t step = slice.step.value_or(1);
  const auto place = [&](int64_t bound) { return bound < 0 ? bound + size : bound; };
  int64_t i = step > 0 ? std::max<int64_t>(place(slice.start.value_or(0)), 0)
                       : std::min(place(slice.start.value_or(-1)), size - 1);
  Ints taken;
  for (; 0 <= i && i < size && (!slice.stop || (place(*slice.stop) - i) * step > 0); i += step) {
    taken.push_back(i);
  }
  return taken;
}

TEST(Layout, BroadcastingReadsTheRightElementsAndSumsTheirGradients) {
  Dice dice;
  for (int round = 0; round < 200; ++round) {
    const Shape full = dice.shape(4, {1, 2, 3});
    const Tensor x = detach(dice.tensor(dice.narrowed(full), DType::Float64));
    const Tensor y = dice.tensor(dice.narrowed(full), DType::Float64);
    x.set_stop_gradient(false);
    const Tensor product = x * y;
    product.backward();

    const auto xs = x.to_vector<double>(), ys = y.to_vector<double>();
    std::vector<double> values, grads(xs.size());
    for (int64_t i = 0; i < product.size(); ++i) {
      const Ints at = coordinates(i, product.shape());
      values.push_back(xs[position_of(at, x.shape())] * ys[position_of(at, y.shape())]);
      grads[position_of(at, x.shape())] += ys[position_of(at, y.shape())];
    }
    ASSERT_TRUE(holds(product, values)) << round;
    ASSERT_TRUE(close(x.grad(), Tensor::from(grads, x.shape()))) << round;
  }
}

TEST(Layout, ReshapeKeepsTheOrderOfAnyView) {
  Dice dice;
  for (int round = 0; round < 300; ++round) {
    const Tensor x = dice.tensor(dice.shape(4, {1, 2, 3, 4, 6}), DType::Int32);
    Shape shape;
    for (int64_t left = x.size(); left > 1 && shape.size() < 9;) {
      const auto size = dice.among<int64_t>({1, 2, 3, 4, 6, left});
      if (left % size != 0) continue;
      shape.push_back(size);
      left /= size;
    }
    shape.push_back(-1);
    ASSERT_EQ(reshape(x, shape).to_vector<int32_t>(), x.to_vector<int32_t>()) << round;
  }
}

TEST(Layout, ViewsShareMemoryAndCopyNothing) {
  const Tensor x = zeros({4, 6});
  const int64_t before = bytes_in_use();
  const Tensor view = index(x.t(), {"::-2, None"}).reshape({3, 2, 2}).unsqueeze(0);
  EXPECT_EQ(bytes_in_use(), before);
  view.fill_(1);
  EXPECT_TRUE(holds(x.sum(0), {0, 4, 0, 4, 0, 4}));
}

TEST(Layout, IndexingReadsWritesAndDifferentiatesTheSamePlaces) {
  Dice dice;
  for (int round = 0; round < 300; ++round) {
    const Shape shape = dice.shape(3, {1, 2, 3, 5});
    const auto bound = [&] {
      return dice.among<std::optional<int64_t>>({{}, dice.between(-7, 7)});
    };
    // A list goes on the first axis alone, where NumPy's rule is that of an outer product.
    Values key;
    Ints places{0};
    for (const int64_t size : shape) {
      Ints taken{dice.between(-size, size - 1)};
      if (key.empty() && round % 3 == 0) {
        taken.push_back(dice.between(-size, size - 1));
        key.emplace_back(Tensor::from(taken));
      } else if (dice.between(0, 3) == 0) {
        key.emplace_back(taken[0]);
      } else {
        const Slice slice{bound(), bound(), dice.among<int64_t>({1, 2, -1, -2, 9})};
        taken = walk(slice, size);
        key.emplace_back(slice);
      }
      if (dice.between(0, 4) == 0) key.emplace_back(None());
      Ints deeper;
      for (const int64_t place : places) {
        for (const int64_t i : taken) deeper.push_back(place * size + (i + size) % size);
      }
      places = deeper;
    }

    const Tensor x = to_tensor(reshape(arange(count(shape)), shape), DType::Float64, false);
    std::vector<double> hits(x.size()), marked(x.size());
    for (const int64_t place : places) hits[place] += marked[place] = 1;
    ASSERT_EQ(index(x, key).to_vector<int64_t>(), places) << round;
    index(x, key).backward();
    ASSERT_TRUE(holds(x.grad(), hits)) << round;
    ASSERT_TRUE(holds(assign_index_(zeros(shape), key, 1), marked)) << round;
  }
}

TEST(Layout, IndexTextReadsAsPythonDoes) {
  EXPECT_TRUE(holds(index(arange(5), {"3:1:-2"}), {3}));
  EXPECT_EQ(index(zeros({2, 3, 4}), {" -1 , ..., None, 1 : ,"}).shape(), (Shape{3, 1, 3}));
  for (const char* text : {"", "a", "1.5", "1:2:3:4", ",", "1,,2", "99999999999999999999", "1 2"}) {
    EXPECT_THROW(index(zeros({2, 2}), {text}), ValueError) << text;
  }
}

TEST(Layout, BadIndicesNameTheCause) {
  const auto message = [](const Values& key) {
    return refusal(ErrorKind::Index, [&] { index(zeros({2, 3}), key); });
  };
  EXPECT_EQ(message({0, -4}), "index: the index -4 is out of range for axis 1 of the shape [2, 3]");
  EXPECT_EQ(message({0, 0, 0}), "index: a tensor of shape [2, 3] takes at most 2 indices, got 3");
  EXPECT_EQ(message({Values{0, 0}, Values{0, 3}}),
            "index: the index 3 is out of range for an axis of size 3");
  EXPECT_EQ(message({ones({1}, DType::Bool)}),
            "index: a mask of shape [1] does not fit axes of shape [2]");
  EXPECT_THROW(index(zeros({2, 3}), {"..., ..."}), ValueError);
}

}  // namespace
}  // namespace sampan
