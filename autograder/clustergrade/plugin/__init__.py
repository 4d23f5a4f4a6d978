"""The classes that `nbgrader_config.py` names. Each leaves other assignments to stock nbgrader.

No setting can replace nbgrader's converters, so importing this package takes them over. That
happens in time, since nbgrader imports it while reading its settings, before it converts anything.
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
