"""The nodes that PyTorch does not name after the function that records them."""

_FUNCTIONS_BY_NODE: dict[str, str] = {}
NODES = {name: node for node, names in _FUNCTIONS_BY_NODE.items() for name in names.split()}
