import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from rich.progress import Progress

pytestmark = pytest.mark.extras
torch = pytest.importorskip("torch", reason="needs the train extra")

from linkwalk.matching import FormalName, Matcher, MatcherModel  # noqa: E402
from linkwalk.matching.catalogue import Catalogue  # noqa: E402
from linkwalk.matching.encoder import Encoder, symbols  # noqa: E402
from linkwalk.matching.index import build_index  # noqa: E402
from linkwalk.matching.texts import pack  # noqa: E402
from linkwalk.matching.training import TrainingOptions, bilstm, train  # noqa: E402
from linkwalk.matching.training.encoder_fitting import FalseNames  # noqa: E402
from linkwalk.matching.training.epochs import Schedule  # noqa: E402
from linkwalk.matching.training.examples import Examples, mean_reciprocal_rank  # noqa: E402
from linkwalk_client.errors import InvalidInput  # noqa: E402

SMALL = TrainingOptions(units=8, epochs=1)
SURNAMES = [
    "".join(parts) for parts in itertools.product(["Ash", "Ol", "Kirk", "Nor"], "aeiou", ["ton", "by"])
]
# Nothing in the letters says that Peggy is Margaret, and Penny looks closer.
NAMES = [
    FormalName(f"{first} {last}", f"{first} {last}") for last in SURNAMES for first in ("Margaret", "Penny")
]
ROWS = [(f"Peggy {last}", f"Margaret {last}") for last in SURNAMES]
TRAIN, DEV, TEST = ROWS[:24], ROWS[24:32], ROWS[32:]


@pytest.fixture(autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


def right_answers(model):
    answers = Matcher(NAMES, model).match([alias for alias, _ in TEST], min_score=0)
    return sum(matches[0].id == wanted for matches, (_, wanted) in zip(answers, TEST, strict=True))


def test_training_learns_a_nickname_and_saving_keeps_it(tmp_path):
    train(NAMES, TRAIN, DEV, replace(SMALL, epochs=30, patience=30)).save(tmp_path / "model")
    assert right_answers(None) == 0
    assert right_answers(MatcherModel.load(tmp_path / "model")) == len(TEST)


def test_the_papers_system_alone_learns_it_too():
    model = train(NAMES, TRAIN, DEV, TrainingOptions(units=32, epochs=20, patience=20, paper=True))
    assert model.ranker is None
    assert right_answers(model) >= len(TEST) - 2


@pytest.mark.skipif(torch.cuda.is_available(), reason="CUDA's sums have no fixed order")
def test_the_seed_and_each_ablation_decide_the_encoder():
    changes = [
        {}, {}, {"seed": 1}, {"negatives": 1}, {"negatives": 5}, {"sampling": "random"},
        {"weigh_by_score": False}, {"comparison": "cosine"},
    ]  # fmt: skip
    exact = [(name.name, name.id) for name in NAMES]  # always perfect, so the last epoch is the one kept
    first, again, *others = (
        train(NAMES, TRAIN, exact, replace(SMALL, paper=True, **change)).encoder_digest for change in changes
    )
    assert first == again
    assert len({first, *others}) == 1 + len(others)


def test_examples_that_teach_nothing_still_give_a_working_model():
    names = [FormalName("1", "Acme"), FormalName("2", "Zulu")]
    model = train(names, [("Acme", "1"), ("!", "2")], [("東京", "2")], SMALL)
    assert Matcher(names, model).match(["Acme Inc"])[0][0].id == "1"


def test_onnx_runtime_computes_what_pytorch_does(monkeypatch):
    monkeypatch.setattr(bilstm, "_CPU_HAS_BFLOAT16", False)
    torch.manual_seed(0)
    network, texts = bilstm.BiLstm(16), pack(["philip morris", "a", "東京大学", "x" * 90, "acme"])
    expected = network(*map(torch.from_numpy, symbols(texts, np.arange(5)))).detach().numpy()
    expected *= 127 / np.abs(expected).max(axis=1, keepdims=True)
    encoder = Encoder(bilstm.to_onnx(network))
    assert encoder.encode_list(texts) == pytest.approx(expected, abs=0.51)
    assert encoder.encode_queries(texts) == pytest.approx(expected, abs=0.51)


def test_gesd_is_equation_2_on_unit_vectors():
    found = bilstm.likeness("gesd", torch.tensor([3.0, 4.0]), torch.tensor([2.0, 0.0]))
    assert found.item() == pytest.approx(0.64566 / 1.89443, abs=1e-5)  # sigmoid(0.6) / (1 + sqrt(0.8))


def test_the_hinge_loss_is_equation_1():
    likenesses, scores = torch.tensor([[0.6, 0.5, 0.1]]), torch.tensor([[0.5, 0.8, 0.5]])
    # max(0, 0.2 - 0.3 + 0.4) and max(0, 0.2 - 0.3 + 0.05)
    assert bilstm.hinge_loss(likenesses, scores, 0.2).item() == pytest.approx((0.3 + 0) / 2)


def test_the_dev_figure_counts_a_query_with_no_window_as_a_miss():
    right, scores = np.array([False, True, True, False]), np.array([0.9, 0.5, 0.8, 0.1])
    assert mean_reciprocal_rank(np.array([0, 0, 2, 2]), right, scores, 3) == pytest.approx(100 * 1.5 / 3)


@pytest.mark.parametrize(("hard", "expected"), [(True, {"Acme Bank"}), (False, {"Acme Bank", "Zulu"})])
def test_a_false_name_is_never_an_answer_or_its_alias(hard, expected):
    listed = [
        FormalName("1", "Acme Inc", ("Acme Co",)),
        FormalName("2", "Acme Bank"),
        FormalName("3", "Zulu"),
    ]
    catalogue = Catalogue.of(listed)
    spellings, examples = list(catalogue.spellings()), Examples.of([("Acme", "1")], catalogue, "training")
    false_names = FalseNames(build_index(spellings), examples, hard, np.random.default_rng(0))
    assert {spellings[row] for [row] in false_names.draw(np.zeros(50, np.int64), 1)} == expected


def test_training_stops_when_dev_stalls_and_keeps_the_best_epoch():
    figures, steps = iter([10, 20, 30, 25, 28, 99]), []
    learner = SimpleNamespace(
        learn=lambda batch, pace: steps.append(pace),
        figure=lambda: next(figures),
        snapshot=lambda: len(steps),
    )
    schedule = Schedule(
        epochs=9, patience=2, random=np.random.default_rng(0), progress=Progress(disable=True)
    )
    assert schedule.run("Test", learner, 1, 1) == 2
    assert steps == [1, 1, 1, 0.5]
    assert list(figures) == [99]


@pytest.mark.parametrize(
    ("names", "rows", "message"),
    [
        (NAMES, [("Peggy", "nobody")], "id 'nobody', which is not among the names"),
        (NAMES, [], "no training examples"),
        (NAMES, [("a" * 1001, NAMES[0].id)], "longer than 1,000"),
        (NAMES[:1], TRAIN, "at least two"),
    ],
)
def test_unfit_examples_are_refused(names, rows, message):
    with pytest.raises(InvalidInput, match=message):
        train(names, rows, DEV, SMALL)


@pytest.mark.parametrize(
    ("option", "message"), [({"negatives": 0}, "negatives is 0"), ({"window": 5}, "--paper")]
)
def test_unfit_options_are_refused(option, message):
    with pytest.raises(InvalidInput, match=message):
        TrainingOptions(**option)
