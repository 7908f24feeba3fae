# tolerance: 1e-9
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(20, 6)
        self.lstm = nn.LSTM(6, 8, 2, batch_first=True, dropout=0.2, bidirectional=True)
        self.head = nn.Linear(16, 3)

    def forward(self, x):
        return self.head(self.lstm(self.words(x))[0][:, -1])


class Translator(nn.Module):
    def __init__(self, batch_first):
        super().__init__()
        self.words = nn.Embedding(20, 8)
        self.core = nn.Transformer(8, 2, 2, 1, 16, batch_first=batch_first)
        self.head = nn.Linear(8, 3)

    def forward(self, x):
        steps = int(self.core.batch_first)
        words = self.words(x if steps else x.t())
        mask = nn.Transformer.generate_square_subsequent_mask(5)
        padding = (x == 0) & (torch.arange(5) > 0)
        out = self.core(words, words, tgt_mask=mask, src_key_padding_mask=padding)
        return self.head(out.mean(steps))


def mlp():
    return nn.Sequential(nn.Flatten(), nn.Linear(64, 16), nn.ReLU(), nn.Linear(16, 3))


def cnn():
    return nn.Sequential(
        *(nn.Conv2d(1, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Dropout2d(0.1), nn.Flatten(), nn.Dropout(0.3), nn.Linear(64, 3)),
    )


def images():
    return torch.randn(40, 1, 8, 8)


def sentences():
    return torch.randint(20, (40, 5))


torch.set_default_dtype(torch.float64)
for build, inputs, optimizer in (
    (mlp, images, lambda p: torch.optim.SGD(p, 0.1, momentum=0.9)),
    (cnn, images, lambda p: torch.optim.SGD(p, 0.05, weight_decay=0.01)),
    (Tagger, sentences, lambda p: torch.optim.Adam(p, 0.01)),
    (lambda: Translator(True), sentences, lambda p: torch.optim.AdamW(p, 0.01, eps=1e-5)),
    (lambda: Translator(False), sentences, lambda p: torch.optim.RMSprop(p, 0.003, eps=1e-5)),
):
    torch.manual_seed(7)
    net, losses = build(), []
    table = TensorDataset(inputs(), torch.randint(3, (40,)))
    steps = optimizer(net.parameters())
    for _ in range(4):
        for x, y in DataLoader(table, 8, shuffle=True):
            loss = nn.functional.cross_entropy(net(x), y)
            steps.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(net.parameters(), 2)
            steps.step()
            losses.append(loss.item())
    print(losses)
    print(net.eval()(table.tensors[0]).sum().item())
