"""The exact odds of an expression, made by combining the distributions of its parts."""

from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg

from fudgekit.dice.distribution import Distribution
from fudgekit.dice.notation.plan import Plan, from_weights, multiply_work
from fudgekit.dice.notation.pool_odds import plan_pool
from fudgekit.dice.notation.tree import Brackets, Expression, Negative, Node, Number, Pool, Product, Sum
from fudgekit.dice.notation.weights import packed_product


def expression_odds(expression: Expression) -> Distribution[int]:
    """Every possible total in ascending order. Long runs of explosions are left out, and reported as `cut_off`."""
    odds = _plan(expression.root).run()
    if isinstance(expression.root, Pool):
        return odds
    return Distribution(dict(sorted(odds.weights.items())), odds.total)


def _plan(node: Node) -> Plan:
    match node:
        case Number():
            value = node.value
            return Plan(value, value, 1, 0, 0, lambda: Distribution({value: 1}))
        case Pool():
            return plan_pool(node)
        case Brackets():
            return _plan(node.inner)
        case Negative():
            inner = _plan(node.inner)
            work = inner.work + 2 * inner.outcomes
            return Plan(-inner.high, -inner.low, inner.outcomes, inner.digits, work, lambda: inner.run().map(neg))
        case Sum():
            return _joined(node.parts, _sum)
        case Product():
            return _joined(node.parts, _product)


def _joined(parts: tuple[Node, ...], join: Callable[[Plan, Plan], Plan]) -> Plan:
    """Join the parts by halves, which keeps the operands alike in size and the stack shallow."""
    if len(parts) <= 2:
        return reduce(join, map(_plan, parts))
    half = len(parts) // 2
    return join(_joined(parts[:half], join), _joined(parts[half:], join))


def _sum(left: Plan, right: Plan) -> Plan:
    low, high, digits = left.low + right.low, left.high + right.high, left.digits + right.digits
    outcomes = min(left.outcomes * right.outcomes, high - low + 1)
    # Python multiplies by Karatsuba's method, in words of nine digits, one length of the shorter factor at a time.
    short, long = sorted(plan.span * (digits + 3) / 9 for plan in (left, right))
    packed_work = long * short**0.585 / 10 + 8 * (high - low + 1)
    paired_work = _pair_work(left, right)

    def run() -> Distribution[int]:
        first, second = left.run(), right.run()
        if paired_work <= packed_work:
            return _pairs(first, second, add)
        weights = packed_product(_dense(first, left), _dense(second, right))
        return from_weights(low, weights, first.total * second.total)

    return Plan(low, high, outcomes, digits, left.work + right.work + min(paired_work, packed_work), run)


def _product(left: Plan, right: Plan) -> Plan:
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    low, high = min(corners), max(corners)
    outcomes = min(left.outcomes * right.outcomes, high - low + 1)
    work = left.work + right.work + _pair_work(left, right)
    return Plan(low, high, outcomes, left.digits + right.digits, work, lambda: _pairs(left.run(), right.run(), mul))


def _pair_work(left: Plan, right: Plan) -> float:
    return left.outcomes * right.outcomes * multiply_work(left.digits, right.digits)


def _pairs(left: Distribution[int], right: Distribution[int], join: Callable[[int, int], int]) -> Distribution[int]:
    weights: dict[int, int] = {}
    for second, second_weight in right.weights.items():
        for first, first_weight in left.weights.items():
            value = join(first, second)
            weights[value] = weights.get(value, 0) + first_weight * second_weight
    return Distribution(weights, left.total * right.total)


def _dense(odds: Distribution[int], plan: Plan) -> list[int]:
    return [odds.weights.get(value, 0) for value in range(plan.low, plan.high + 1)]
