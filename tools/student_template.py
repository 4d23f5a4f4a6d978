"""`make template`: writes `student_template/` in a checkout, as students would fetch it."""

import sys

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.labkit import released_kit
from clustergrade.content.notebooks import template, to_bytes
from clustergrade.content.worksheet import KIT
from clustergrade.core.files import write_file, write_folder

if __name__ == "__main__":
    for name in assignment_names(SHIPPED):
        assignment, folder = Assignment(SHIPPED, name), SHIPPED / "student_template" / name
        write_folder(folder / KIT, released_kit(assignment))
        if "--kit-only" not in sys.argv:
            write_file(folder / f"{name}.ipynb", to_bytes(template(assignment.worksheet)))
