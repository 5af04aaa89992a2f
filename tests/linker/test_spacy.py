import pickle
import subprocess
import sys

import pytest
import spacy

from tests.support.graphs import DBR
from tests.support.processes import wait_until

TEXTS = ["🎸 Page played with Robert Plant in 1969.", "Page and Google met Qzxvw.", "Nothing here."]
EXPECTED = [[f"{DBR}Jimmy_Page", f"{DBR}Robert_Plant", ""], [f"{DBR}Larry_Page", f"{DBR}Google", ""], []]


def pipeline(**config):
    nlp = spacy.blank("en")
    names = {
        "Page": "PERSON",
        "Robert Plant": "PERSON",
        "Google": "ORG",
        "Qzxvw": "ORG",
        "1969": "DATE",
        "Ford": "PERSON",
    }
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": kind, "pattern": name} for name, kind in names.items()]
    )
    nlp.add_pipe("linkwalk", config=config)  # found through its entry point
    return nlp


@pytest.mark.parametrize("remote", [False, True])
def test_entities_get_their_kb_id(server, remote):
    nlp = pipeline(server=server.grpc) if remote else pipeline(kb="sample")
    docs = list(nlp.pipe(TEXTS, batch_size=2))
    assert [[span.kb_id_ for span in doc.ents] for doc in docs] == EXPECTED
    assert [span.kb_id_ for span in nlp(TEXTS[0]).ents] == EXPECTED[0]
    assert 0.5 < docs[1].ents[1]._.link_confidence < 1


def test_a_batch_is_one_stream(server, client):
    def streams():  # a call is logged after its reply, so another one shows that the log has caught up
        described = sum(event["method"] == "Describe" for event in server.events("call"))
        client.describe()
        wait_until(lambda: sum(event["method"] == "Describe" for event in server.events("call")) > described)
        return sum(event["method"] == "LinkStream" for event in server.events("call"))

    before = streams()
    assert len(list(pipeline(server=server.grpc).pipe(TEXTS * 4, batch_size=6))) == 12
    assert streams() - before == 2


def test_a_used_pipeline_can_be_saved_and_pickled_with_its_settings(sample, tmp_path):
    nlp = pipeline(kb="sample", types={"PERSON": "person"}, options={"min_confidence": 0})
    expected = nlp("Ford left Detroit.").ents[0].kb_id_
    nlp.to_disk(tmp_path)
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert again("Ford left Detroit.").ents[0].kb_id_ == expected == f"{DBR}Henry_Ford"


@pytest.mark.parametrize("used_before", [False, True])
@pytest.mark.parametrize("remote", [False, True])
def test_several_processes_give_the_same_answers(server, remote, used_before):
    """In an interpreter of its own, where nothing else has registered the extension."""
    script = f"""
from tests.linker.test_spacy import EXPECTED, TEXTS, pipeline
nlp = pipeline(server={server.grpc!r}) if {remote} else pipeline(kb="sample")
if {used_before}:
    nlp(TEXTS[0])
docs = list(nlp.pipe(TEXTS * 8, n_process=2, batch_size=3))
assert [[span.kb_id_ for span in doc.ents] for doc in docs] == EXPECTED * 8
print(docs[1].ents[1]._.link_confidence > 0.5, nlp(TEXTS[0]).ents[0].kb_id_)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=200)
    assert done.stdout == f"True {DBR}Jimmy_Page\n", done.stderr
