"""The jobs whose records are gone. Each leaves a digest of its id, so that it is not run again."""

from clinagent.state.collection import Collection
from clinagent.state.formats import Format

ERASED = Collection(("erased_jobs",), Format("An erased job"))
