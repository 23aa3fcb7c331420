"""Internal: the three tools. Arguments in, compact text and evidence out."""

from clinagent.tools.catalog import TOOLS
from clinagent.tools.research import Research

__all__ = ["TOOLS", "Research"]
