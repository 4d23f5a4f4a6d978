"""The classes that `nbgrader_config.py` names. Each leaves other assignments to stock nbgrader.

nbgrader imports this package as it reads any of those settings, which is before it runs a
converter. So that is also when the converters, which no setting can replace, are taken over.
"""

from nbconvert.exporters import HTMLExporter

from .collect import Collect
from .converters import Autograder, take_over_converters
from .export import Export
from .release_feedback import ReleaseFeedback

__all__ = ["Autograder", "Collect", "Export", "FeedbackPage", "ReleaseFeedback"]

# A config may name this as `GenerateFeedback.exporter_class`, which only other assignments use.
FeedbackPage = HTMLExporter

take_over_converters()
