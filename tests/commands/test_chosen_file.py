"""Grading marks the file that a person chose."""

import pytest

from clustergrade.commands.grade import grade
from clustergrade.core.errors import UserError
from clustergrade.gradebook.chosen_files import ChosenFiles
from clustergrade.gradebook.mark_store import MarkStore
from clustergrade.intake.folder import fingerprint
from helpers import LATER, kmeans_only


def test_a_choice_of_file_holds_until_other_files_are_handed_in(course):
    files = {"clustering.ipynb": kmeans_only("medians"), "v2.ipynb": kmeans_only()}
    folder = course.hand_in("ann", files)
    course.regrade()
    of_the_likeliest = course.scores()["ann"]
    assert of_the_likeliest < 20

    with MarkStore(*course.opened) as store:
        choices = ChosenFiles(store, "clustering")
        choices.choose("ann", fingerprint(folder), "clustering.ipynb", "v2.ipynb", "bo")
    course.hand_in("cat", b"")
    grade(course.path, "clustering", course.sandbox, False, 0, only="ann")
    assert course.scores() == {"ann": 20}
    with pytest.raises(UserError, match="'dan' has no submission"):
        grade(course.path, "clustering", course.sandbox, False, 0, only="dan")

    course.hand_in("ann", {"data.csv": b"1,2"}, LATER)
    course.regrade()
    assert course.scores()["ann"] == of_the_likeliest
