import requests
from pynif import NIFCollection

from tests.support.graphs import DBR

URI = "http://www.aksw.org/gerbil/NifWebService/request_1"
TEXT = "🎸 Page and Qzxvw saw Robert Plant."


def answer(server, task, turtle):
    headers = {"Content-Type": "application/x-turtle;charset=UTF-8", "Accept": "application/x-turtle"}
    reply = requests.post(f"{server.http}/nif/{task}", turtle.encode(), headers=headers)
    assert reply.headers["Content-Type"].startswith("application/x-turtle"), reply.text
    return NIFCollection.loads(reply.text, format="turtle").contexts


def request_for(text, spans):
    collection = NIFCollection()
    context = collection.add_context(uri=f"{URI}#char=0,{len(text)}", mention=text)
    for start, end in spans:
        context.add_phrase(beginIndex=start, endIndex=end)
    return collection.dumps(format="turtle")


def links(context):
    return sorted((phrase.beginIndex, phrase.endIndex, phrase.taIdentRef) for phrase in context.phrases)


def test_given_mentions_are_answered_and_none_is_added(server):
    (context,) = answer(server, "link", request_for(TEXT, [(2, 6), (11, 16)]))
    assert (context.mention, str(context.uri).partition("#")[0]) == (TEXT, URI)
    assert links(context) == [(2, 6, f"{DBR}Jimmy_Page"), (11, 16, "http://aksw.org/notInWiki/Qzxvw")]
    assert links(answer(server, "link", request_for(TEXT, []))[0]) == []


def test_plain_text_is_annotated(server):
    assert links(answer(server, "annotate", request_for(TEXT, []))[0]) == [
        (2, 6, f"{DBR}Jimmy_Page"),
        (11, 16, "http://aksw.org/notInWiki/Qzxvw"),
        (21, 33, f"{DBR}Robert_Plant"),
    ]


def test_other_bodies_are_refused(server):
    assert requests.post(f"{server.http}/nif/link", "{}").status_code == 400


def test_a_published_corpus_comes_back_with_every_span(server, data):
    turtle = (data / "gold/nif/Reuters-128.ttl").read_text(encoding="utf-8")
    given, got = (
        NIFCollection.loads(turtle, format="turtle").contexts,
        answer(server, "link?preset=fast", turtle),
    )
    spans = [
        {(context.mention, *link[:2]) for context in contexts for link in links(context)}
        for contexts in (given, got)
    ]
    assert spans[0] == spans[1] and len(spans[0]) > 800
