// Predicts the price of a house from 13 figures about its town.
//
//   housing FOLDER [DEVICE]    where FOLDER holds housing.data, as python/sampan/data does
#include <sampan/sampan.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>

using namespace sampan;

namespace {

Tensor read_table(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  const std::vector<float> numbers{std::istream_iterator<float>(file), {}};
  return reshape(Tensor::from(numbers), {-1, 14});
}

void train(const std::filesystem::path& folder) {
  const Tensor table = read_table(folder / "housing.data");
  const Tensor figures = narrow(table, 1, 0, 13), prices = narrow(table, 1, 13, 1);
  const Tensor features = (figures - mean(figures, 0)) / sqrt(var(figures, 0));

  seed(1);
  nn::Sequential net{nn::Linear(13, 100), nn::ReLU(), nn::Linear(100, 1)};
  Optimizer adam("Adam", net.parameters(), 0.01);
  const DataLoader loader({features, prices}, {.batch_size = 10, .shuffle = true});

  std::cout << "variance " << item(var(prices)).real() << "\n";
  for (int epoch = 1; epoch <= 10; ++epoch) {
    for (const Tensors& batch : loader) {
      backward(mse_loss(net(batch[0]), batch[1]));
      adam.step();
      adam.clear_grad();
    }
    const NoGrad no_grad;
    std::cout << "epoch " << epoch << ": loss " << item(mse_loss(net(features), prices)).real()
              << "\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw std::runtime_error("usage: housing FOLDER [DEVICE]");
  if (argc == 3) set_device(argv[2]);
  train(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
