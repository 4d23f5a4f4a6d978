"""Who is on a sheet, and whose a Moodle folder is."""

import pytest

from clustergrade.lms.roster import Roster
from clustergrade.lms.roster_index import People, Person, Sender


def ids(tmp_path, text):
    (tmp_path / "sheet.csv").write_bytes(text.encode())
    return [person.familiar_id for person in Roster(tmp_path / "sheet.csv").rows]


LOGINS = "Username,Name,Quiz\nann,Ann Roy,1\nbob,Bob Ito,2\n"
NUMBERS = "Name,ID,Quiz\nAnn Roy,101,1\nBob Ito,102,2\n"
CANVAS = "Student,ID,Section,Quiz (1)\nAnn Roy,101,A,1\nBob Ito,102,A,2\n"


@pytest.mark.parametrize(
    ("sheet", "summary"),
    [
        (LOGINS, "Total,,3"),
        (LOGINS, "total:,2,"),
        (LOGINS, "Class average,,1.5\nMax,,2\nStd. dev.,,=STDEV(C2:C3)"),
        (LOGINS, "Total: 2 students,,"),
        (LOGINS, "Summe,,3\n\nMittelwert,,1.5"),
        (LOGINS, "Yhteensä,,3"),
        (LOGINS, "合計,,3"),
        (NUMBERS, "Grand Total,203,3"),
        (NUMBERS, "Mean,101.5,1.5"),
        (NUMBERS, ",razem,3"),
        (CANVAS, ",Average,,1.5"),
        (CANVAS, "Total,2,,3"),
    ],
)
def test_a_summary_at_the_foot_is_not_a_student(tmp_path, sheet, summary):
    assert ids(tmp_path, sheet + summary) == (["ann", "bob"] if sheet == LOGINS else ["101", "102"])


def test_usernames_of_letters_and_digits_are_not_moodles_participants(tmp_path):
    assert ids(tmp_path, "ID,Status\nabcd12,full\nefgh34,part") == ["abcd12", "efgh34"]


def test_subtotals_are_not_students(tmp_path):
    assert ids(tmp_path, "Username,Quiz\nann,1\nSubtotal,1\nbob,2\nSubtotal,2") == ["ann", "bob"]


@pytest.mark.parametrize(
    ("sheet", "student"),
    [
        (LOGINS + "sum,Amy Sum,3", "sum"),
        (LOGINS + "max,,3", "max"),
        (NUMBERS + "Sokha Mean,103,3", "103"),
        (NUMBERS + "Max,103,3", "103"),
        ("Username,Quiz\nann,1\nMin,2", "Min"),
        ("Email\nann@example.edu\ntotal@example.edu", "total@example.edu"),
    ],
)
def test_a_student_named_like_a_summary_is_a_student(tmp_path, sheet, student):
    assert ids(tmp_path, sheet)[-1] == student


CLASS = People(
    [
        Person("Moodle", "7", number="900107", email="aroy@example.edu", name="Ann Roy"),
        Person("Moodle", "8", email="u22@example.edu", name="Sam Ito"),
        Person("Moodle", "9", email="u33@example.edu", name="Sam Ito"),
        Person("Moodle", "10", email="mary@example.edu", name="Mary Ann Roy"),
    ]
)


@pytest.mark.parametrize(
    ("label", "number", "participant"),
    [
        ("u11_upload_Ann Roy_", "", "7"),
        ("STAT101_Roy_Ann", "", "7"),
        ("u11 Ann Roy", "", "7"),
        ("Ann Roy (u11)", "", "7"),
        ("aroy", "", "7"),
        ("u44_Mary_Ann_Roy", "", "10"),
        ("u33_upload_Sam Ito_", "", "9"),
        ("u11 Ann Roy", "7", "7"),
        ("Ann Roy", "900107", "7"),
        ("Participant", "8", "8"),
        ("u55_upload_Sam Ito_", "", None),  # either of two
        ("u33_upload_Ann Roy_", "", None),  # the id and the name disagree
        ("Ann Roy", "8", None),
        ("Ann Roy", "77", None),  # another assignment's number
        ("u66_Jo Ann Roy", "", None),
    ],
)
def test_a_moodle_folder_is_placed_whatever_the_site_adds_but_never_by_a_guess(
    label, number, participant
):
    found = CLASS.behind(Sender("Moodle", number, label))
    assert [person.id for person in found] == ([participant] if participant else [])
