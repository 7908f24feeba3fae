import torch
from torch import nn


def show(draw, *args, **kwargs):
    """The draw after it shows that as many numbers were used up."""
    torch.manual_seed(5)
    x = draw(*args, **kwargs)
    ends = x.flatten()[[0, 1 % x.numel(), -1]].tolist()
    print(x.dtype, [*x.shape], ends, torch.randint(1000, ()).item())


for dtype in (torch.float32, torch.float64):
    for n in (1, 3, 15, 16, 20, 700):
        show(torch.rand, n, dtype=dtype)
        show(torch.randn, n, dtype=dtype)
    blank = torch.empty(3, 7, dtype=dtype)
    show(blank.uniform_, -2, 3)
    show(blank.t().uniform_)
    show(blank.normal_, 1, 0.3)
    show(blank.bernoulli_, 0.3)
    show(blank.exponential_, 2)
    show(blank.geometric_, 0.2)
    show(blank.random_, 3, 90)
    chances = torch.linspace(0.1, 0.9, 12, dtype=dtype).reshape(2, 6)
    show(torch.bernoulli, chances)
    show(torch.normal, chances, chances + 1)
    show(torch.normal, 2, 3, (4, 5), dtype=dtype)
    for count, replacement in ((1, False), (1, True), (4, False), (9, True)):
        show(torch.multinomial, chances, count, replacement)
    for name in sorted(nn.init.__all__):
        if name.endswith("_") and name not in ("constant_", "dirac_", "sparse_"):
            print(name)
            show(getattr(nn.init, name), blank)
            show(getattr(nn.init, name), blank.new_empty(9, 2))

kernel = torch.empty(6, 2, 3, 3)
show(nn.init.kaiming_normal_, kernel, mode="fan_out", nonlinearity="relu")
show(nn.init.xavier_uniform_, kernel, nn.init.calculate_gain("tanh"))
print(nn.init.trunc_normal_(kernel, 0, 1, 0.1, 0.2).sub(0.15).abs().max() <= 0.0501)
print(nn.init.dirac_(kernel, 2)[:, :, 1, 1])
for high in (2, 1000, 2**28, 2**40):
    show(torch.randint, -1, high, (9,))
show(lambda: torch.view_as_real(torch.rand(3, dtype=torch.cfloat)))
show(torch.randint_like, torch.ones(5), 7)
show(torch.randperm, 50)
for dtype in (torch.bool, torch.uint8, torch.int32, torch.int64):
    show(torch.empty(5, dtype=dtype).random_)

own = torch.Generator().manual_seed(11)
show(torch.randn, 3, generator=own)
state = own.get_state()
print(state.dtype, own.initial_seed(), own.device, torch.randperm(5, generator=own))
print(torch.randperm(5, generator=torch.Generator().set_state(state)), torch.initial_seed())
print(nn.init.kaiming_uniform_(torch.empty(1, 3), generator=own), torch.Generator().initial_seed())
state = torch.get_rng_state()
print(torch.randn(1))
with torch.random.fork_rng():
    torch.manual_seed(-1)
    print(torch.initial_seed(), torch.rand(2))
print(torch.randn(2))
torch.set_rng_state(state)
print(torch.randn(1), torch.initial_seed(), torch.manual_seed(3) is torch.default_generator)
