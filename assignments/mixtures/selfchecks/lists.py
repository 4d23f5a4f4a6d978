"""The length of each typed list, so that a misread question is noticed before hand-in."""

from clustergrade.kit import Fault, Question, Student
from clustergrade.kit.plain import as_array


def has_its_length(student: Student, variable: str, count: int) -> None:
    """`{variable}` holds {count} numbers."""
    numbers = as_array(student.value(variable))
    if numbers is None:
        raise Fault("wrong-form", f"`{variable}` is not a plain list of numbers.")
    if numbers.size != count:
        raise Fault("wrong-form", f"`{variable}` holds {numbers.size} numbers, not {count}.")


for id, variables, count in [
    ("e-by-hand", ["first_shares"], 3),
    ("m-by-hand", ["new_weights", "new_means", "new_variances"], 2),
    ("limit", ["limit_weights", "limit_means"], 2),
    ("iris-bic", ["iris_bics"], 5),
    ("iris-bic", ["parameter_counts"], 4),
]:
    Question(id, form_only=True).check(0, variable=variables, count=[count])(has_its_length)
