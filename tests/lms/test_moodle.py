"""Moodle's worksheets in other languages, and its sites' own folder names."""

import pytest

from clustergrade.core.errors import UserError
from clustergrade.lms.moodle_status import Status
from clustergrade.lms.roster import Roster
from clustergrade.lms.roster_index import Sender
from downloads import HALF, MOODLE, MOODLE_SHEET, RIGHT

WHEN = '"maanantai 1. maaliskuuta 2027, 09.00"'
FINNISH = f"""\
Tunniste,Koko nimi,Sähköposti,Laitos,Tila,Arvosana,Enimmäisarvosana,Muutettavissa,Palautettu,Teksti,Arvioitu,Palaute
Osallistuja 1,Aino Aho,aino@example.fi,Fysiikka,Palautettu,,"10,00",Kyllä,{WHEN},,-,Hyvä
Osallistuja 2,Eero Oja,eero@example.fi,Kemia,Palautettu - 3 tuntia myöhässä,,"10,00",Kyllä,{WHEN},,-,
Osallistuja 3,Ilona Ek,ilona@example.fi,Kemia,Luonnos,,"10,00",Ei,{WHEN},,-,
Osallistuja 4,Onni Ylä,onni@example.fi,Kemia,Ei palautusta - 2 päivää yli,"4,00","10,00",Kyllä,-,,{WHEN},
"""
FOLDERS = {
    f"{who}_assignsubmission_file/a.ipynb": HALF
    for who in ("Aino Aho_1", "Eero Oja_2", "Ilona Ek_3")
}


def listed(lists, words):
    return [line for heading, lines in lists.items() if words in heading for line in lines]


def test_a_worksheet_with_no_word_that_we_know_goes_in_and_out(lms, course):
    said = lms.take(FOLDERS, FINNISH)
    assert said.lists["Handed in nothing"] == ["Onni Ylä (onni@example.fi)"]
    assert said.lists["Late, says Moodle"] == ["eero@example.fi"]
    assert listed(said.lists, "no penalty applies") == [f"Eero Oja (eero@example.fi): {WHEN[1:-1]}"]
    assert listed(said.lists, "perhaps a draft") == ["Ilona Ek (ilona@example.fi): Luonnos"]
    assert any("'Palautettu' (2 students)" in remark for remark in said.remarks)
    course.regrade()
    without_comments = [line.rpartition(",")[0] for line in FINNISH.splitlines()]
    expected = [line.replace(',,"10,00"', ',1,"10,00"') for line in without_comments[:4]]
    assert lms.export(FINNISH).splitlines() == expected
    assert listed(lms.said, "locked") == ["Ilona Ek (ilona@example.fi): Ei"]


def test_a_late_draft_in_german_is_named_as_both(lms):
    german = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
        'Teilnehmer/in1,Aino Aho,Entwurf - 1 Tag zu spät,,"9,00",Ja,"2. Mai 2027, 10:00",-\n'
    )
    said = lms.take(FOLDERS, german).lists
    assert listed(said, "Only a draft") == ["Aino Aho (1)"]
    assert said["Late, says Moodle"] == ["aino-aho-1"]


def test_a_worksheet_that_is_old_or_has_no_statuses_is_not_taken_to_say_on_time(lms):
    said = lms.take({"Sam Lee_5514_assignsubmission_file/a.ipynb": HALF}, MOODLE_SHEET)
    assert listed(said.lists, "perhaps late") == ["Sam Lee (sam@example.edu)"]
    said = lms.take(FOLDERS, "Identifier,Full name,Grade\nParticipant 1,Aino Aho,\n")
    assert any("no status for 1 student" in remark for remark in said.remarks)
    said = lms.take(FOLDERS, "Name,Email\nAino Aho,aino@example.fi\n")
    assert any("which work is late" in remark for remark in said.remarks)


@pytest.mark.parametrize(
    ("text", "late"),
    [
        ("Submitted for grading - 5 mins 2 secs late - Graded", True),
        ("Submitted for grading - Second marker 2", False),
        ("提出済み - 2 日 3 時間遅く提出", True),
        ("Remis - 1 heure 20 min en retard - Prolongation jusqu'au 2 mai 2027, 09:00", True),
        ("Remis - Prolongation jusqu'au 2 mai 2027 - 09 h 00", False),
        ("Remis \u2013 3 jours en retard", True),
        ("Remis - Noté", False),
    ],
)
def test_lateness_is_a_length_of_time_and_an_extension_is_a_date(text, late):
    assert Status(text).is_late == late


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (
            "識別子,状態,評点,最大,変更可,提出日時,評定日時,コメント\n"
            "参加者1,提出済み,,100.00,はい,2027年 03月 1日 09:00,-,\n"
            "参加者2,下書き,,100.00,はい,2027年 03月 1日 09:00,-,\n",
            {"status": 1, "grade": 2, "submitted": 5, "graded": 6, "name": None},
        ),
        (
            "Kurs 5\n\nKimlik;Ad;Email;Durum;Takim;Not;Azami;Akiş;Değişir;Gönderi;Notlama;Yorum\n"
            "Katilimci 1;Ece Ak;e@example.tr;Gönderildi;Mavi;;20;Açik;Evet;-;-;7\n"
            "Katilimci 2;Can Su;c@example.tr;Gönderildi;Mavi;;20;Açik;Evet;-;-;7\n",
            {"name": 1, "status": 3, "group": 4, "grade": 5, "changeable": 8, "graded": 10},
        ),
        (
            "Kod,Namn,Post,Institution,Läge,Betyg,Högst,Ändras,Inlämnad,Betygsatt\n"
            "Deltagare 1,Ebba Ek,e@example.se,Kemi,Inlämnad,,20,Ja,2 maj 2027 09:00,-\n"
            "Deltagare 2,Nils Ås,n@example.se,Kemi,Inget,,20,Ja,-,-\n",
            {"name": 1, "email": 2, "status": 4, "grade": 5},
        ),
    ],
    ids=["anonymous", "groups-and-workflow", "department"],
)
def test_a_worksheets_columns_are_known_by_their_order(tmp_path, sheet, expected):
    (tmp_path / "sheet.csv").write_bytes(sheet.encode())
    roster = Roster(tmp_path / "sheet.csv")
    assert roster.system == "Moodle"
    assert {field: roster.columns.get(field) for field in expected} == expected


def test_semicolons_are_found_although_the_dates_hold_more_commas(lms):
    when = "ma, 1. maaliskuuta, 2027, klo 09.00"
    sheet = FINNISH.replace(",", ";").replace(WHEN.replace(",", ";"), when).replace(";00", ",00")
    assert lms.take(FOLDERS, sheet).lists["Late, says Moodle"] == ["eero@example.fi"]


@pytest.mark.parametrize(
    ("folder", "placed"),
    [("Osallistuja_2", ["2"]), ("Sininen_2", ["1"]), ("Vihreä_2", [])],
    ids=["anonymous", "a-group", "an-unknown-group"],
)
def test_a_groups_number_is_not_a_participants_in_any_language(tmp_path, folder, placed):
    (tmp_path / "sheet.csv").write_bytes(
        b"Tunniste,Tila,Tiimi,Arvosana,Enintaan,Muutettavissa,Palautettu,Arvioitu\n"
        b"Osallistuja 1,Palautettu,Sininen,,10,On,-,-\n"
        b"Osallistuja 2,Palautettu,Punainen,,10,On,-,-\n"
    )
    name, number = folder.split("_")
    found = Roster(tmp_path / "sheet.csv").people.behind(Sender("Moodle", number, name))
    assert [person.id for person in found] == placed


def test_columns_that_were_moved_still_give_an_upload_without_comments(lms, course):
    lms.take(FOLDERS)
    course.regrade()
    sheet = "Feedback comments,Last modified (grade),Maximum grade,Grade,Identifier\nOld,-,50,,Participant 1\n"
    assert lms.export(sheet).splitlines()[1] == "-,50,5,Participant 1"


def test_folders_without_a_participant_number_are_placed_and_marks_go_up_first(lms, course):
    folders = {"u1_upload_Ada Okafor__assignsubmission_file/a.ipynb": RIGHT}
    lms.take(folders, MOODLE_SHEET)
    assert lms.notebooks() == {"ada@example.edu": RIGHT}
    course.regrade()
    header, ada = MOODLE_SHEET.replace('grading",,', 'grading",5,').splitlines()[:2]
    commented = MOODLE_SHEET.replace('(grade)"', '(grade)",Feedback comments').replace(
        "-\n", "-,Old\n"
    )
    assert lms.export(commented).splitlines() == [header, ada]
    assert any("before the feedback" in remark for remark in lms.remarks)
    with pytest.raises(UserError, match="another Moodle assignment"):
        lms.export(MOODLE_SHEET.replace("551", "661"))
    lms.take(MOODLE)
    course.regrade()
    assert any("marks first" in remark for remark in lms.feedback().remarks)
