"""Each student's own numbers and data for the validation worksheet.

Only sums, products and quotients are used, so every machine draws the same.
"""

import numpy as np
import pandas as pd

from ..runtime.dice import Dice

# The gaps between twelve points on a line. With eps = 3 and min_samples = 4, each pattern has two
# clusters, noise, and one border point that both reach, and each usual mistake has a result of its own.
_VETTED_GAPS = """
12213221134 11233112152 12331112131 33311133121 41133113111 11111331143 15123311212 23311113311
11113221331 42111331231 54111113221 41113113321 11133122422 22512133111 12111331152 15321113321
23121113221 24211113221 33111322133 11133123233 14123311221 14121133211 32111331131 11331112215
21332112141 31411133112 33411113312 45113311131 21332121125 41113311311 13511113312 11221331153
11133113141 31112222141 11223111451 21233111512 41213311152 11133213325 11331113124 11223111411
33123311133 13311132215 11133113351 24211322121 23131233111 11221332131 12112231233 12411113311
21211332133 21331111151 21331111454 11331113333 21211331134 13112122321 11223111314 12222112141
13122311221 11113312523 41133121113 21331113341 42133121123 31112331151 21331112522 13531133111
22133111131 21133111332 23121123311 12331111235 12331111241 11331111151 13111123311 11211133215
34121331114 23122312112 51221122311 24113311111 35111213321 41311331112 14111133115 24122311133
44211213312 11331111131 15111113321 13511113311 33122321211 12211322153 12231122131 11332111313
41123312211 41113321152 15531113311 51121113312 51123311142 11113221411 33111113221 13231113311
"""
_SHORT_STEPS = [(1, 1), (2, 0), (2, 1), (2, 2), (3, 0)]
_LONG_STEPS = [(4, 2), (4, 3), (4, 4), (5, 1), (5, 2), (5, 3), (5, 4), (6, 1), (6, 2), (6, 3)]


def _some(dice: Dice, count: int, low: int, high: int) -> list[int]:
    """Different whole numbers, from `low` to `high`."""
    return [low + each for each in dice.shuffled(high - low + 1)[:count]]


def _sign(dice: Dice) -> int:
    return 2 * dice.below(2) - 1


def six_points_for(student_id: str) -> pd.DataFrame:
    """The points A to F, in the plane."""
    dice = Dice(student_id, "six points")
    a = np.array([7 + dice.below(5), 7 + dice.below(9)])
    b = a + np.array([13 + dice.below(3), dice.below(3) - 1])
    steps = [_SHORT_STEPS[each] for each in dice.shuffled(len(_SHORT_STEPS))[:2]]
    steps += [_LONG_STEPS[each] for each in dice.shuffled(len(_LONG_STEPS))[:2]]
    others = [
        centre + np.roll(step, dice.below(2)) * [_sign(dice), _sign(dice)]
        for centre, step in zip([a, b, a, b], steps, strict=True)
    ]
    rows = [a, b, *(others[each] for each in dice.shuffled(4))]
    return pd.DataFrame(rows, index=list("ABCDEF"), columns=["x", "y"])


def clustered_line_for(student_id: str) -> pd.DataFrame:
    """Nine points on a line, from left to right, each with its cluster. One is called P."""
    dice = Dice(student_id, "clustered line")
    clusters = [
        [0, -3 - dice.below(12), *_some(dice, 2, 4, 16)],
        [-each for each in _some(dice, 3, 21, 39)],
        [18 + dice.below(3), 66 + dice.below(20)],
    ]
    centre, side, names = 90 + 10 * dice.below(6), _sign(dice), _some(dice, 3, 1, 3)
    rows = sorted(
        (centre + side * offset, name)
        for name, offsets in zip(names, clusters, strict=True)
        for offset in offsets
    )
    letters = iter("ABCDEFGH")
    index = ["P" if position == centre else next(letters) for position, _ in rows]
    return pd.DataFrame(rows, index=index, columns=["position", "cluster"])


def hidden_groups_for(student_id: str) -> np.ndarray:
    """About 80 points in six dimensions."""
    dice = Dice(student_id, "hidden groups")
    count = 3 + dice.below(4)
    sizes = [64 // count + dice.below(8) for _ in range(count)]
    centres = np.diag([8 + dice.below(50) / 10 for _ in range(6)])[dice.shuffled(6)[:count]]
    X = np.repeat(centres, sizes, axis=0) + dice.normal(sum(sizes), 6) * (8 + dice.below(6)) / 10
    return X[dice.shuffled(len(X))]


def cross_table_for(student_id: str) -> pd.DataFrame:
    """How many objects are in each of two clusters and each of three classes."""
    dice = Dice(student_id, "cross table")
    large, middling = _some(dice, 2, 5, 12), _some(dice, 2, 1, 4)
    counts = np.array(
        [[large[0], dice.below(3), middling[0]], [dice.below(2), large[1], middling[1]]]
    )
    classes = ["class 1", "class 2", "class 3"]
    return pd.DataFrame(counts[:, dice.shuffled(3)], ["cluster 1", "cluster 2"], classes)


def crowded_line_for(student_id: str) -> np.ndarray:
    """Twelve whole numbers, in order."""
    dice, patterns = Dice(student_id, "crowded line"), _VETTED_GAPS.split()
    gaps = [int(gap) for gap in patterns[dice.below(len(patterns))]]
    return np.cumsum([1 + dice.below(60), *gaps[:: _sign(dice)]])


def bands_for(student_id: str) -> np.ndarray:
    """Points in the plane, along curved bands or astray, in a unit of the student's own."""
    dice = Dice(student_id, "bands")
    count, bend, x = (
        2 + dice.below(2),
        _sign(dice) * (50 + dice.below(40)),
        np.arange(-25, 25) / 1.5,
    )
    curves = [np.column_stack([x, x * x / bend + 14 * band]) for band in range(count)]
    X = np.concatenate(curves) + dice.normal(len(x) * count, 2) * 0.4
    rows = len(X) + 6 + dice.below(7)
    while len(X) < rows:
        stray = np.array([dice.below(600) - 300, dice.below(140 * count + 240) - 190]) / 10
        if ((X - stray) ** 2).sum(axis=1).min() > 56:
            X = np.vstack([X, stray])
    unit = (1, 2, 5)[dice.below(3)] * 10 ** dice.below(4) / 100
    return X[dice.shuffled(rows)] * unit


def subsamples_for(student_id: str) -> np.ndarray:
    """Shape (6, 140): each row has the numbers of 140 of the 178 wines, in order."""
    dice = Dice(student_id, "subsamples")
    return np.array([sorted(dice.shuffled(178)[:140]) for _ in range(6)])
