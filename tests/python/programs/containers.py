"""The layers that act as lists and dicts."""

from collections import OrderedDict

import paddle
from paddle import nn

chain = nn.Sequential(nn.Linear(2, 3), nn.ReLU(), nn.Flatten(), nn.Identity(4, a=5))
print(len(chain), chain[-1], chain["1"], chain[1:3], chain(paddle.ones([4, 2, 2])).shape)
chain[1] = nn.Tanh()
del chain[2]
print(chain)
print(nn.Sequential(("a", nn.ReLU()), ["b", nn.Unflatten(1, [2, -1])]))
print(nn.Sequential(OrderedDict(one=nn.Linear(1, 1))).one, nn.Sequential())
print(nn.Sequential(nn.ReLU()).append(nn.Tanh()).insert(0, nn.Sigmoid()).extend([nn.Flatten()]))
shared = nn.Linear(1, 1, nn.initializer.Constant(2.0))
twice = nn.Sequential(shared, shared)
print(twice(paddle.ones([1])).tolist(), len(twice.parameters()), list(twice.state_dict()))

layers = nn.LayerList(nn.Linear(1, n) for n in range(1, 4))
layers.append(nn.ReLU()).extend([nn.Tanh()])
layers.insert(-1, nn.Sigmoid())
del layers[0]
layers[-1] = nn.Identity()
layers += [nn.Flatten()]
print(layers.pop(2), layers, layers[::2], list(layers.state_dict()), len(layers + layers))
try:
    layers[5]
except IndexError:
    print("IndexError")

table = nn.LayerDict({"train": nn.Linear(1, 1), "keys": nn.ReLU()})
table["c"] = nn.Tanh()
table.update([("d", nn.Sigmoid())])
print(table.pop("c"), list(table), list(table.keys()), "d" in table, len(table), table.train())
table.clear()
print(list(table.items()))

made = [paddle.create_parameter([n], "float32") for n in (1, 2, 3)]
listed = nn.ParameterList(made[:2]).append(made[2])
print(list(listed.state_dict()), listed[1] is made[1], [p.shape[0] for p in listed], len(listed))
named = nn.ParameterDict({"a": made[0]})
named["b"] = made[1]
print(list(named), named["b"] is named.b, len(named), list(named.state_dict()))
