# The first losses of convolutional networks, and then one in evaluation.
# tolerance: 1e-6
import paddle
from paddle import nn
from paddle.vision.models import resnet18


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
paddle.set_default_dtype("float64")
train(digits_network(), [4, 1, 28, 28], 2**-10)
train(resnet18(num_classes=10), [4, 3, 20, 20], 2**-13)
paddle.set_default_dtype("float32")
print("# tolerance: 1e-3")
train(digits_network(), [4, 1, 28, 28], 2**-10)
