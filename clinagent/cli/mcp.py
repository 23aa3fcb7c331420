"""`clinagent mcp`: serve an assistant."""

from clinagent.cli.options import SampleOption, open_agent


def mcp(sample: SampleOption = False) -> None:
    """Serve the tools, `check` and `ask` to an MCP client, on standard input and output."""
    from clinagent.mcp.server import serve

    with open_agent(sample) as agent:
        serve(agent)
