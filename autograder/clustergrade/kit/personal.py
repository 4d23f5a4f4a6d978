"""Each student's own numbers, drawn from their id with `Dice`."""

import inspect
import re
import traceback
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy.cluster.hierarchy import dendrogram
from scipy.spatial.distance import squareform

from .faults import Unanswered
from .lab.trees import plot_tree
from .pictures import Label, Line, Picture, Table, as_points
from .runtime import editions
from .runtime.dice import EXAMPLE_ID, Dice
from .runtime.ids import plain_id
from .runtime.student import Student

if TYPE_CHECKING:
    import pandas as pd

_KIT = __name__.removesuffix(".personal")
_DRAWN_WITH = re.compile(r'Drawn for the id "(\S+)"(?:, in the edition "(.+)")?\.')
OBJECTS = "ABCDE"
LEAVES = "ABCDEFGH"
# Condensed distances between five objects, with a = 1. In each, no merge is a tie, the three
# linkages give three different trees, and average linkage ends by joining a pair to a triple,
# where it matters that the sizes weigh. Relabelling and adding a constant keep all of that.
_VETTED = """
bfmnpjkqol cqgiedrfhm pjbocalfdq oeqldpaskb enahorspkq pmcsighdkn qdebgjshok lnjmbgikao
brdjngpfhm lipahkqjbm roeqigmpkb mnksairocq qrjlcpdkhg hqgnifbsak kchorjaide hqijkafbos
irglehjoaf relspkmfhn eiprqlhjns jblprhnsad ranoeflsch onaijqplhe jpdlqcibsr dihnaokpmj
bfsaidehnp ecnimrhalb pgqhbrmeon acoqpjbgsi ldcaigshqj njflrcmkia hegpnlbsaq aompsbqrlh
magnkeibrl lskmpobqgj sklnrahjge isjmpqfrdb oigbkjsnrl cnsbklmjhr cjginpahql aqnlgohbkj
neashkijpr qknbsodhmg msoairclqp acsqjnlgmk gmlrdihoan noqlgcpdfs dmjaoprihq nlokpabsjm
qkrehafljs aojhbiqspl fsrqdpnklm aqgrocpnkf khndgoerqa jlrqohksfa qbcngpjrko lonspqamdr
agmrbonkfj abqifnsmej nmrposkqaf pkrjsblnoc drhqgplsnk jpaohdmskn gorkadpqjl cqamjgfshn
inhomscjlr nqejrcsakm cphjsqakrn ngjlamqhsi olnmbasrkq hlpanmsjgq pokjrnasem nolmerbghs
irpkgqneas fgdqhsjbrp algjndsfip rdbplqkihm jekosqlcfr nlpksrgmob rlsbimpneq ijrmocnqka
lkadjmibgs fodgjsrqma snlqombkre ipjrlmehbq lpqkmejcis ihneomalrq pfobnklqrh pjrlcaogfq
saoenmirjl mikqflnpar sklqrfaeob qprfnmloah ihobrpamqk kijndqaoms elqsmcforb pnmkrlesiq
"""


def typed_id(student: Student) -> str:
    """For a check: the id that was typed, or a blank. It is compared with the rest of the class."""
    try:
        student.typed_id = plain_id(student.value("student_id"))
    except Unanswered:
        student.typed_id = ""
    return student.typed_id


def own_id() -> str:
    """For a given cell: the notebook's `student_id`, or the example's if that is blank.

    What it prints is saved with the notebook, and shows which numbers the student saw.
    """
    student_id = _notebooks_id()
    edition = f', in the edition "{editions.current()}"' if editions.current() else ""
    if student_id != EXAMPLE_ID:
        print(f'Drawn for the id "{student_id}"{edition}.')
    return student_id


def id_and_edition_in(printed: str) -> tuple[str, str] | None:
    """Those that `own_id` named, if this is what it printed."""
    found = _DRAWN_WITH.search(printed)
    return (found[1], found[2] or "") if found else None


def _notebooks_id() -> str:
    callers = (frame.f_globals for frame, _ in traceback.walk_stack(inspect.currentframe()))
    notebook = next(each for each in callers if not each.get("__name__", "").startswith(_KIT))
    student_id = plain_id(notebook.get("student_id")) or EXAMPLE_ID
    if student_id == EXAMPLE_ID:
        print(
            "These are only the example's numbers. Set student_id above, and run both cells again."
        )
    return student_id


def distances_for(student_id: object) -> np.ndarray:
    """Shape (5, 5), of whole numbers."""
    dice, table = Dice(student_id, "distances"), _VETTED.split()
    added = 5 + dice.below(25)
    square = squareform([ord(letter) - 96 + added for letter in table[dice.below(len(table))]])
    order = dice.shuffled(len(OBJECTS))
    return np.array(square[np.ix_(order, order)])


def tree_for(student_id: object) -> np.ndarray:
    """A linkage matrix on eight objects, with merges at heights 1 to 7."""
    dice = Dice(student_id, "tree")
    sizes = dict.fromkeys(range(len(LEAVES)), 1)

    def merges() -> Iterator[list[int]]:
        for height in range(1, len(LEAVES)):
            a, b = (list(sizes)[index] for index in dice.shuffled(len(sizes))[:2])
            size = sizes[len(LEAVES) + height - 1] = sizes.pop(a) + sizes.pop(b)
            yield [a, b, height, size]

    return np.array(list(merges()), float)


def distances_table(student_id: object) -> Table:
    rows = [["", *OBJECTS]]
    for name, distances in zip(OBJECTS, distances_for(student_id), strict=True):
        rows.append([name, *map(str, distances)])
    return Table(f"The distances for the id {plain_id(student_id) or EXAMPLE_ID}.", rows)


def tree_picture(student_id: object, cut: float) -> Picture:
    """The student's dendrogram, with a dashed line across it at the height `cut`."""
    layout = dendrogram(tree_for(student_id), labels=list(LEAVES), no_plot=True)
    brackets = np.stack([layout["icoord"], layout["dcoord"]], axis=2)
    lines = [Line(as_points(bracket)) for bracket in brackets]
    lines.append(Line([(0, cut), (10 * len(LEAVES), cut)], colour=0, dashed=True))
    # SciPy puts leaf i at 10 i + 5.
    leaves = [Label((10 * place + 5, -0.4), leaf) for place, leaf in enumerate(layout["ivl"])]
    caption = f"The tree for the id {plain_id(student_id) or EXAMPLE_ID}, cut at {cut:g}."
    return Picture(caption, lines=lines, texts=leaves)


def own_distances() -> "pd.DataFrame":
    """The distances between objects A to E, for the notebook's `student_id`."""
    import pandas as pd

    return pd.DataFrame(distances_for(_notebooks_id()), index=list(OBJECTS), columns=list(OBJECTS))


def show_own_tree() -> None:
    """Draw the dendrogram of objects A to H, for the notebook's `student_id`."""
    plot_tree(tree_for(_notebooks_id()), labels=list(LEAVES)).grid(axis="y", alpha=0.3)
