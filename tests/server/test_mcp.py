"""`linkwalk mcp`, called by the SDK's own client over standard input and output."""

import asyncio
import os

import pytest

from tests.support.graphs import DBR
from tests.support.processes import program

pytestmark = pytest.mark.extras
mcp = pytest.importorskip("mcp")


def test_an_agent_links_searches_describes_and_matches(sample):
    async def converse():
        command = mcp.StdioServerParameters(
            command=str(program("linkwalk")), args=["mcp", "--kb", "sample"], env=dict(os.environ)
        )
        async with mcp.Client(command) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"link", "search", "entities", "match", "describe"}
            assert all(tool.description and tool.annotations.read_only_hint for tool in tools)

            async def answer(tool, **arguments):
                return (await client.call_tool(tool, arguments)).structured_content

            linked = await answer("link", text="Page played with Plant in Zeppelin. " * 100)
            assert {entity["label"] for entity in linked["entities"]} == {
                "Jimmy Page",
                "Robert Plant",
                "Led Zeppelin",
            }
            assert (await answer("search", query="freddie merc"))["hits"][0]["uri"] == f"{DBR}Freddie_Mercury"
            assert (await answer("match", names=["Jimy Page"]))["results"][0]["matches"][0][
                "label"
            ] == "Jimmy Page"
            rome, absent = (await answer("entities", uris=[f"{DBR}Rome", "x"]))["entities"]
            assert (rome["label"], absent) == ("Rome", None)
            assert (await answer("describe"))["entities"] == sample.entities
            refused = await client.call_tool("search", {"query": "rome", "where": {"city": "x"}})
            assert refused.is_error and "no column 'city'" in refused.content[0].text
            assert (await client.call_tool("search", {"query": "a", "top": 10_000})).is_error

    asyncio.run(converse())
