"""Puts functions in an order that compresses well.

gzip finds a repeat only within the last 32 KB, so each function is followed by the one that has
most in common with those just before it.
"""

from collections import defaultdict

from compress.binary import count_imported_functions, function_bodies, with_names

#: A lower index takes one byte in a call. The most called functions get those.
SHORT_INDICES = 128
#: Functions are compared by their substrings of this length, except those that many of them have.
GRAM, COMMON = 6, 64
#: After so many bytes of code, a likeness counts for half.
HALF_LIFE = 20000
#: A likeness counts per byte of a function and of this many more, so that short ones do not win.
PADDING = 400


def order_by_likeness(bodies: list[bytes]) -> list[int]:
    holders = defaultdict(list)
    for index, body in enumerate(bodies):
        for gram in dict.fromkeys(body[at : at + GRAM] for at in range(len(body) - GRAM + 1)):
            holders[gram].append(index)
    # A rare substring counts for more, since a common one is likely to be near already.
    shared: list[defaultdict[int, float]] = [defaultdict(float) for _ in bodies]
    for indices in holders.values():
        for index in indices if 1 < len(indices) < COMMON else ():
            for other in indices:
                shared[index][other] += 2 / len(indices)

    order, left = [], dict.fromkeys(range(len(bodies)))
    scores: dict[int, float] = {}
    while left:
        best = max(
            scores, key=lambda i: scores[i] / (len(bodies[i]) + PADDING), default=next(iter(left))
        )
        order.append(best)
        del left[best]
        fading = 0.5 ** (len(bodies[best]) / HALF_LIFE)
        scores = {i: score * fading for i, score in scores.items() if i != best and score > 0.3}
        for index, likeness in shared[best].items():
            if index in left:
                scores[index] = scores.get(index, 0) + likeness
    return order


def named_in_order(module: bytes) -> bytes:
    """Names the functions, which start with the most called, so that their names sort that way."""
    bodies, imported = function_bodies(module), count_imported_functions(module)
    most_called, others = bodies[: SHORT_INDICES - imported], bodies[SHORT_INDICES - imported :]
    ranks = list(range(imported))
    for group in most_called, others:
        rank_of = {index: rank for rank, index in enumerate(order_by_likeness(group), len(ranks))}
        ranks += [rank_of[index] for index in range(len(group))]
    return with_names(module, [f"f{rank:06}" for rank in ranks])
