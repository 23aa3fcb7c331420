"""Internal: the three tools and the FDA add-on. Arguments in, compact text and evidence out."""

from clinagent.tools.research import TOOLS, Research, tools_offered

__all__ = ["TOOLS", "Research", "tools_offered"]
