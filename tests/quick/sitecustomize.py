"""Python runs this as it starts, in each command that a test runs.

Importing nbgrader makes many objects and little garbage. Collecting less often, and not at all on
the way out, saves each command over half a second. `clustergrade` does the same for itself.
"""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)
