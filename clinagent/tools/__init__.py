"""Internal: the three tools. Arguments in, compact text and evidence out."""

from clinagent.tools.research import TOOLS, Research

__all__ = ["TOOLS", "Research"]
