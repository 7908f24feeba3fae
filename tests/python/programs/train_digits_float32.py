# The first losses of the digits network in float32, and then one in evaluation.
# tolerance: 1e-3
import paddle
from paddle import nn


def train(network, shape, rate):
    """Twenty steps over four fixed batches, in which each class brightens a row of its own."""
    batches = []
    for _ in range(4):
        labels = paddle.randint(0, 10, [shape[0], 1])
        rows = (paddle.arange(shape[2]) == 2 * labels).astype(paddle.get_default_dtype())
        batches.append((paddle.rand(shape) + rows.reshape([-1, 1, shape[2], 1]), labels))
    optimizer = paddle.optimizer.SGD(rate, parameters=network.parameters())
    for images, labels in batches * 5:
        loss = nn.functional.cross_entropy(network(images), labels)
        print(f"{float(loss):.9e}")
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
    network.eval()
    print(f"{float(nn.functional.cross_entropy(network(images), labels)):.9e}")


def digits_network():
    features = nn.Conv2D(1, 32, 5, padding=2), nn.BatchNorm2D(32), nn.ReLU(), nn.MaxPool2D(2)
    return nn.Sequential(*features, nn.Flatten(), nn.Linear(32 * 14 * 14, 10))


paddle.seed(1)
train(digits_network(), [4, 1, 28, 28], 2**-10)
