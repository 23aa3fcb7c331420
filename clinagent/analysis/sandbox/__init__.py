"""Internal: runs model-written pandas in a confined process.

`client` lives in the bot. It starts `server`, which loads `libraries` once and forks a child for
each run. The child locks itself in (`confinement`), and only then is sent code to `execute`.
"""

from clinagent.analysis.sandbox.client import Sandbox
from clinagent.analysis.sandbox.run import Run

__all__ = ["Run", "Sandbox"]
