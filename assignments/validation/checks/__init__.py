"""The hidden checks, with a module for each part of the worksheet."""

from clustergrade.kit import declare

from . import density, rand, silhouettes, starts, wines  # noqa: F401

declare.student_id("student-id")
