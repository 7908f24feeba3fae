"""Each loss of torch.nn under each reduction, with its gradient."""

import warnings

import torch
import torch.nn.functional as F
from torch import nn

warnings.simplefilter("ignore")
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)


def digest(x):
    """A sum in which each element has a weight of its own."""
    return (x * torch.arange(x.numel()).cos().reshape(x.shape)).sum()


def show(kind, input, *others, **settings):
    numbers = []
    for reduction in ("mean", "sum", "none"):
        x, criterion = input.clone().requires_grad_(), kind(reduction=reduction, **settings)
        loss = criterion(x, *others)
        digest(loss).backward()
        numbers += [f"{round(digest(y).item(), 5) + 0:.5f}" for y in (loss, x.grad)]
    print(kind.__name__, *criterion.state_dict(), list(loss.shape), *numbers)


a, b, c = torch.randn(3, 5, 4)
shares, weight = torch.rand(5, 4), torch.rand(4)
signs, classes = b.sign(), torch.tensor([0, 3, 1, 1, 2])

show(nn.L1Loss, a, b)
show(nn.MSELoss, a, b)
show(nn.MSELoss, a[:, :1], classes)
show(nn.SmoothL1Loss, a, b, beta=0.5)
show(nn.HuberLoss, a, b, delta=0.5)
show(nn.KLDivLoss, a, shares)
show(nn.KLDivLoss, a, b, log_target=True)
show(nn.PoissonNLLLoss, shares, b.abs() * 3, log_input=False, full=True)
show(nn.GaussianNLLLoss, a, b, shares[:, 0], full=True, eps=0.3)
show(nn.MarginRankingLoss, a, c, signs, margin=0.3)
show(nn.HingeEmbeddingLoss, a, signs, margin=0.5)
show(nn.CosineEmbeddingLoss, a, c, signs[:, 0], margin=0.1)
show(nn.CosineEmbeddingLoss, a[0], c[0], signs[0, 0])
show(nn.TripletMarginLoss, a, b, c, margin=2, p=1, swap=True)
show(nn.TripletMarginWithDistanceLoss, a, b, c, distance_function=F.cosine_similarity)
show(nn.BCELoss, a.sigmoid(), shares, weight=weight)
show(nn.BCEWithLogitsLoss, a, shares, weight=shares, pos_weight=weight)
show(nn.SoftMarginLoss, a, signs)
show(nn.MultiLabelSoftMarginLoss, a, shares.round(), weight=weight)
show(nn.MultiLabelMarginLoss, a[0], torch.tensor([3, 0, -1, 1]))
show(nn.MultiMarginLoss, a, classes, p=2, margin=0.5, weight=weight)
for kind in (nn.NLLLoss, nn.CrossEntropyLoss):
    show(kind, a, classes)
    show(kind, a, classes, weight=weight, ignore_index=1)
    show(kind, a.t()[None], classes[None])
    show(kind, a[0], classes[1])
show(nn.CrossEntropyLoss, a, classes, weight=weight, ignore_index=1, label_smoothing=0.2)
show(nn.CrossEntropyLoss, a, shares, weight=weight, label_smoothing=0.2)

steps = torch.randn(6, 2, 4).log_softmax(2)
show(nn.CTCLoss, steps, torch.tensor([[1, 2, 2], [3, 1, 0]]), (6, 5), (3, 2))
show(nn.CTCLoss, steps, torch.tensor([1, 1, 1, 0]), (4, 3), (3, 1), blank=3, zero_infinity=True)
print(F.ctc_loss(steps + 1, torch.tensor([1, 1, 1, 2]), (4, 3), (3, 1), reduction="none"))

x = a.clone().requires_grad_()
print(nn.CrossEntropyLoss(), F.cross_entropy(x, classes), F.mse_loss(x, b, weight=shares))
print(nn.MSELoss(size_average=False).reduction, F.kl_div(x, shares, reduction="batchmean"))


class Masked(nn.CrossEntropyLoss):
    def forward(self, scores, target):
        self.reduction = "none"
        return super().forward(scores, target) * (target != 1)


print(Masked()(a, classes))

for mistake in (
    lambda: F.cross_entropy(a, classes + 1),
    lambda: F.cross_entropy(a, classes + 1, label_smoothing=0.1),
    lambda: F.nll_loss(a, classes + 1),
    lambda: F.cross_entropy(a, classes.double()),
    lambda: F.cross_entropy(a, classes[:, None]),
    lambda: F.cross_entropy(a, classes[1:]),
    lambda: F.cross_entropy(a, classes.tolist()),
    lambda: F.binary_cross_entropy(a, shares),
    lambda: F.binary_cross_entropy(shares, signs),
    lambda: F.binary_cross_entropy_with_logits(a[:, :1], shares[:, 0]),
    lambda: F.mse_loss(a, b, reduction="average"),
):
    try:
        print("accepted", mistake())
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        print(isinstance(error, RuntimeError), isinstance(error, IndexError))
