"""Arithmetic on the weights of consecutive totals, which are the coefficients of a polynomial.

A die's weights are level but for a few steps, even after rerolls. Working from those steps keeps the cost of most
of this independent of the number of sides.
"""

from itertools import accumulate
from math import comb


def steps(weights: list[int]) -> dict[int, int]:
    """Each place where the weight changes, and by how much: the polynomial times (1 - x)."""
    pairs = zip([0, *weights], [*weights, 0], strict=True)
    return {place: after - before for place, (before, after) in enumerate(pairs) if after != before}


def times(weights: list[int], other_steps: dict[int, int]) -> list[int]:
    """The product of two polynomials, the second given by its steps."""
    size = len(weights)
    changes = [0] * (size + max(other_steps))
    for place, step in other_steps.items():
        window = slice(place, place + size)
        changes[window] = [change + step * weight for change, weight in zip(changes[window], weights, strict=True)]
    return list(accumulate(changes[:-1]))


def power(weights: list[int], count: int) -> list[int]:
    """The sum of `count` dice. The first weight must not be zero.

    With q for the steps, P = (q / (1 - x))**n satisfies (1 - x) q P' = n ((1 - x) q' + q) P. Equating coefficients
    gives each weight from a few earlier ones: three, for a fair die of any size.
    """
    if count == 1:
        return weights
    q = steps(weights)
    terms = []
    for back in sorted({*q, *(place + 1 for place in q)} - {0}):
        here, before = q.get(back, 0), q.get(back - 1, 0)
        slope = here - before
        terms.append((back, count * (back * here - (back - 2) * before) + back * slope, slope))
    size = (len(weights) - 1) * count + 1
    needed = (size + 1) // 2 if weights == weights[::-1] else size
    first = weights[0]
    result: list[int] = [first**count]
    for place in range(1, needed):
        weight = 0
        for back, constant, slope in terms:
            if back > place:
                break
            weight += (constant - place * slope) * result[-back]
        result.append(weight // (place * first))
    return result + result[: size - needed][::-1]


def highest(weights: list[int], count: int, keep: int) -> list[int]:
    """The sum of the highest `keep` of `count` dice.

    Split by the lowest face kept, and by how many dice beat it. Those dice add a power of the polynomial of the
    higher faces, so Horner's rule sums over their number.
    """
    spare = count - keep
    choices = [comb(count, above) for above in range(keep)]
    all_steps = steps(weights)
    result = [0] * ((len(weights) - 1) * keep + 1)
    below = 0
    for face, weight in enumerate(weights):
        if not weight:
            continue
        higher = {place - face: step for place, step in all_steps.items() if place > face + 1}
        if higher:
            higher = {1: weights[face + 1]} | higher
        # `ways` counts the throws of the other dice in which none beats this face and at most `spare` fall short.
        # With one more die, `lost` of the new throws have one too many short.
        ways, lost = (below + weight) ** spare, below ** (spare + 1)
        sums = [0]
        for level in range(1, keep + 1):
            ways = ways * (below + weight) - lost
            lost = lost * weight * (spare + level) // level
            sums = times(sums, higher) if higher and level > 1 else [0]
            sums[0] += choices[keep - level] * ways
        for place, share in enumerate(sums, face * keep):
            result[place] += share
        below += weight
    return result


def packed_product(left: list[int], right: list[int]) -> list[int]:
    """The product of two long polynomials, as one multiplication of integers with a weight in each slot."""
    width = (sum(left) * sum(right)).bit_length() // 8 + 1

    def pack(weights: list[int]) -> int:
        return int.from_bytes(b"".join(weight.to_bytes(width, "little") for weight in weights), "little")

    slots = (pack(left) * pack(right)).to_bytes(width * (len(left) + len(right) - 1), "little")
    return [int.from_bytes(slots[start : start + width], "little") for start in range(0, len(slots), width)]
