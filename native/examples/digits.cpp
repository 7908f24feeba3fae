// Learns to read handwritten digits, and saves the network.
//
//   digits FOLDER OUT [DEVICE]    where FOLDER holds MNIST's two training files, unzipped
#include <sampan/sampan.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>

using namespace sampan;

namespace {

Tensor read_idx(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return decode_idx(Tensor::from(std::vector<uint8_t>(std::istreambuf_iterator<char>(file), {})));
}

void train(const std::filesystem::path& folder, const std::filesystem::path& out) {
  const Tensor pixels = read_idx(folder / "train-images-idx3-ubyte");
  const Tensor images = unsqueeze(astype(pixels, DType::Float32) / 255, 1);
  const Tensor labels = astype(read_idx(folder / "train-labels-idx1-ubyte"), DType::Int64);
  // The last fifth is kept for the test.
  const int64_t cut = labels.size() * 4 / 5;
  const Tensors x = tensor_split(images, {cut}), y = tensor_split(labels, {cut});

  seed(1);
  nn::Sequential net{nn::Conv2D(1, 32, 5, {.padding = 2}),
                     nn::BatchNorm(32),
                     nn::ReLU(),
                     nn::MaxPool2D(2),
                     nn::Flatten(),
                     nn::Linear(6272, 10)};
  Optimizer adam("Adam", net.parameters(), 0.001);
  const DataLoader lessons({x[0], y[0]}, {.batch_size = 32, .shuffle = true});
  const DataLoader tests({x[1], y[1]}, {.batch_size = 100});

  for (int epoch = 1; epoch <= 2; ++epoch) {
    net.train();
    for (const Tensors& batch : lessons) {
      backward(cross_entropy(net(batch[0]), batch[1]));
      adam.step();
      adam.clear_grad();
    }
    net.eval();
    const NoGrad no_grad;
    double right = 0;
    for (const Tensors& batch : tests)
      right += item(sum(argmax(net(batch[0]), 1) == batch[1])).real();
    std::cout << "epoch " << epoch << ": accuracy " << right / static_cast<double>(y[1].size())
              << "\n";
  }
  save(net.state_dict(), out);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) throw std::runtime_error("usage: digits FOLDER OUT [DEVICE]");
  if (argc == 4) set_device(argv[3]);
  train(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
