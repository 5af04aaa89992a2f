"""`linkwalk mcp`"""

from importlib.util import find_spec

from linkwalk_cli.commands import flags
from linkwalk_cli.commands.connecting import open_linker
from linkwalk_client.errors import SetupError


def mcp(kb: flags.Kb = None, server: flags.Server = None) -> None:
    """Give an agent tools to link, search and match, over the Model Context Protocol on standard input and output."""
    if not find_spec("mcp"):
        raise SetupError("this needs the extra `mcp`: pip install '.[mcp]' in linkwalk's folder")
    from linkwalk_server.mcp import mcp_server

    with open_linker(server, kb) as linker:
        linker.describe()  # a wrong name or address ends the command at once
        mcp_server(linker).run()
