"""`linkwalk fit`: the ranking, its calibration and detection, each starting from what is in use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from linkwalk.formats.gold import Gold
from linkwalk.learning.detection import fit_detection
from linkwalk.learning.lessons import Lesson, lessons_of
from linkwalk.learning.ranking import fit_ranking
from linkwalk.linking.engine import Engine
from linkwalk.ranking.model import Model
from linkwalk.ranking.signals import SIGNALS

Tracker = Callable[[Iterable[Lesson]], Iterable[Lesson]]


def fit(engine: Engine, golds: Sequence[Gold], *, detection: bool = True, track: Tracker = iter) -> Model:
    def lessons() -> Iterable[Lesson]:
        return track(lessons_of(engine, golds))

    with engine.session() as session:
        start = replace(engine.tools.model(session.snapshot), signals=tuple(SIGNALS))
    model = fit_ranking(lessons, start, start)
    return fit_detection(lessons, model, start.detection) if detection and start.detection else model
