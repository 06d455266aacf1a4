"""Duels against icepool, and how the time and memory of a fight grow."""

import subprocess
import sys
from fractions import Fraction
from functools import cache

import icepool
from timing import banner, side_by_side

import fudgekit

DUEL = (["A: Good, ODF 2, DDF 1"], ["B: Fair, ODF 3, DDF 1"])
PARTY = ["Mara: Great, ODF 2, DDF 1", "Bram: Good, ODF 4, DDF 3", "Ilse: Fair, ODF 2", "Tomas: Good, ODF 3, DDF 1"]
HERO, GUARD = "Hero: Superb, ODF 4, DDF 3", "Guard: Fair, ODF 2, DDF 1"

Track = tuple[int, ...]
State = tuple[Track, Track]
FRESH: State = ((0, 0, 0), (0, 0, 0))
WON: State = ((0, 0, 0), (-1, -1, -1))
LOST: State = ((-1, -1, -1), (0, 0, 0))


def peer_round(boxes: list[int], state: State, difference: int) -> State:
    """The duel's round as an icepool user would write it, given the difference of the two rolls."""
    if state in (WON, LOST):
        return state
    penalties = [-2 if track[2] else -1 if track[1] else 0 for track in state]
    degree = 1 + penalties[0] - penalties[1] + difference
    if degree == 0:
        return state
    loser, damage = (1, degree + 2 - 1) if degree > 0 else (0, -degree + 3 - 1)
    track = list(state[loser])
    for row in range((damage - 1) // 2, 3):
        if track[row] < boxes[row]:
            track[row] += 1
            return (state[0], tuple(track)) if loser else (tuple(track), state[1])
    return WON if loser else LOST


def difference_die() -> icepool.Die:
    return 8 @ icepool.Die([-1, 0, 1])


def icepool_map(boxes: list[int]) -> Fraction:
    end = icepool.map(
        lambda state, roll: peer_round(boxes, state, roll),
        icepool.Die([FRESH]),
        difference_die(),
        repeat="inf",
        star=False,
    )
    return end.probability(WON)


def icepool_map_two_rolls(boxes: list[int]) -> Fraction:
    roll = 4 @ icepool.Die([-1, 0, 1])
    end = icepool.map(
        lambda state, a, b: peer_round(boxes, state, a - b), icepool.Die([FRESH]), roll, roll, repeat="inf", star=False
    )
    return end.probability(WON)


def icepool_recursion(boxes: list[int]) -> Fraction:
    difference = difference_die()

    @cache
    def wins(state: State) -> icepool.Die:
        if state in (WON, LOST):
            return icepool.Die([state == WON])

        def after(roll: int) -> object:
            moved = peer_round(boxes, state, roll)
            return icepool.Reroll if moved == state else wins(moved)

        return difference.map(after).simplify()

    return wins(FRESH).probability(True)


def rules_with(boxes: list[int]) -> fudgekit.Ruleset:
    return fudgekit.load_rules("fudge", {"wounds.boxes": [*boxes, 1, 1]})


def ours(boxes: list[int]) -> Fraction:
    """Fresh rules each time. Nothing that a fight tabulates outlives its call."""
    return fudgekit.fight_odds(*DUEL, rules=rules_with(boxes)).win


def in_a_new_process(first: list[str], second: list[str]) -> str:
    program = (
        "import re, time; from fudgekit import fight_odds; start = time.perf_counter(); "
        f"odds = fight_odds({first}, {second}); seconds = time.perf_counter() - start; "
        "peak = int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]) / 1024; "
        "print(f'{seconds:.2f} s, {peak:.0f} MB, {odds.method}')"
    )
    return subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.strip()


def main() -> None:
    banner("icepool")
    for boxes in ([3, 1, 1], [4, 2, 2]):
        answers = set()
        peers = (icepool_map_two_rolls, icepool_map, icepool_recursion)
        jobs = [lambda job=job, b=boxes, a=answers: a.add(job(b)) for job in (ours, *peers)]
        own, *times = side_by_side(*jobs, repeats=15 if boxes[0] == 3 else 3)
        assert len(answers) == 1, "The fractions differ."
        print(f"Duel on {boxes}: {own * 1e3:.1f} ms")
        for peer, seconds in zip(peers, times, strict=True):
            print(f"  {peer.__name__}: {seconds * 1e3:,.0f} ms, {seconds / own:.1f} times")
    for boxes in ([5, 3, 3], [6, 4, 4], [7, 5, 5]):
        (own,) = side_by_side(lambda boxes=boxes: ours(boxes), repeats=3)
        print(f"Duel on {boxes}: {own * 1e3:.0f} ms")
    for count in (2, 3, 4, 5):
        print(f"1 against {count}: {in_a_new_process([HERO], [f'{GUARD} x{count}'])}")
    print(
        f"1 against 4, every wound possible: {in_a_new_process(['H: Superb, ODF 1, DDF 2'], ['G: Fair, ODF 1, DDF 2 x4'])}"
    )
    print(f"1 against 3 different: {in_a_new_process([HERO], PARTY[:3])}")
    print(f"4 against 5: {in_a_new_process(PARTY, [f'{GUARD} x5'])}")
    for count in (10, 20):
        print(
            f"{count} against {count}: {in_a_new_process([f'{PARTY[0]} x{count}'], [f'Foe: Good, ODF 3, DDF 2 x{count}'])}"
        )


if __name__ == "__main__":
    main()
