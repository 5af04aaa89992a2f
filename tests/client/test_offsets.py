import os
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
from hypothesis import given
from hypothesis import strategies as st
from linkwalk.v1.linkwalk_pb2_grpc import LinkerServiceStub

from linkwalk.v1 import linkwalk_pb2 as pb
from linkwalk_client import Document, InvalidInput, Link, LinkedDocument, Mention, Options
from linkwalk_client.offsets import in_code_points, in_unit

TEXT = "🎸 Zürich is far from Rome."
ROME = {"code_points": (21, 25), "utf16": (22, 26), "utf8": (25, 29)}


@given(
    st.text(min_size=1),
    st.text(min_size=1),
    st.sampled_from([("utf8", "utf-8", 1), ("utf16", "utf-16-le", 2)]),
)
def test_offsets_slice_the_encoded_text_and_convert_back(before, name, units):
    (unit, encoding, width), text = units, before + name
    linked = LinkedDocument("", text, (Link(name, len(before), len(text)),), "", "", {})
    (link,) = in_unit(linked, unit).mentions
    assert text.encode(encoding)[link.start * width : link.end * width].decode(encoding) == name
    (back,) = in_code_points(Document(text, [Mention(start=link.start, end=link.end)]), unit).mentions
    assert (back.start, back.end) == (len(before), len(text))


@pytest.mark.parametrize("unit", ROME)
def test_the_library_the_client_and_a_bare_stub_agree(linker, client, server, unit):
    start, end = ROME[unit]
    for caller in linker, client:
        for mentions in None, [Mention(start=start, end=end)]:
            link = caller.link(Document(TEXT, mentions), Options(offsets=unit)).mentions[-1]
            assert (link.text, link.start, link.end) == ("Rome", start, end)
    document = pb.Document(text=TEXT, mentions=[pb.Mention(start=start, end=end)])
    with grpc.insecure_channel(server.grpc) as channel:
        reply = LinkerServiceStub(channel).Link(
            pb.LinkRequest(document=document, options=pb.Options(offsets=unit))
        )
    assert [(link.text, link.start, link.end) for link in reply.document.mentions] == [("Rome", start, end)]


def test_an_offset_inside_a_character_is_refused():
    with pytest.raises(InvalidInput, match=r"mentions\[0\]: the utf16 offset 1 is inside a character"):
        in_code_points(Document(TEXT, [Mention(start=1, end=4)]), "utf16")


def test_the_client_links_without_the_rest_of_linkwalk(server):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["linkwalk", "numpy", "neo4j", "pydantic"]))
from importlib.resources import files
from linkwalk_client import Client
assert "go_package" in files("linkwalk_client.v1").joinpath("linkwalk.proto").read_text()
print(Client({server.grpc!r}).link("We went to Rome.").mentions[0].label)
"""
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "client")}
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env).stdout
        == "Rome\n"
    )
