"""The files inside a zip that a student hands in."""

from clustergrade.intake.folder import unpacked
from helpers import zipped


def test_a_name_that_is_not_marked_as_utf8_keeps_its_accents():
    archive = zipped({"donnXXes.csv": b"1,2"}).replace(b"donnXXes", "données".encode())
    [file] = unpacked({"work.zip": archive})
    assert (file.name, file.data) == ("work.zip/données.csv", b"1,2")
