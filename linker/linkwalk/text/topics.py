"""What a text may be about, and what kind of thing a name may be, each in a few model-written words.

A topic stands for all the entities that a list lacks. Where one fits a text far better than a candidate does, the
text probably means a stranger.
"""

from functools import cache

import numpy as np

from linkwalk.runtime.arrays import Floats
from linkwalk.text.encoder import unit
from linkwalk.text.language import language_of
from linkwalk.text.word_vectors import WordVectors

TOPICS = {
    "football": "football footballer soccer striker goal scored league cup match club",
    "American football": "quarterback touchdown NFL yards linebacker coach season",
    "baseball": "baseball pitcher inning homer batting league",
    "basketball": "basketball NBA rebounds guard points playoffs",
    "ice hockey": "hockey NHL goalie puck ice",
    "cricket": "cricket cricketer wicket batsman bowler innings",
    "rugby": "rugby union scrum tries fly-half",
    "tennis": "tennis Wimbledon singles seed tournament",
    "golf": "golf golfer birdie putt tour",
    "athletics": "athlete Olympic medal race runner swimmer cyclist champion",
    "boxing": "boxing boxer wrestler fight knockout heavyweight",
    "motor racing": "racing driver Prix Formula lap rally",
    "politics": "politician senator congress parliament election minister party vote legislation",
    "diplomacy": "ambassador diplomat treaty foreign embassy talks",
    "law": "lawyer judge court attorney trial lawsuit",
    "crime": "police murder arrested criminal prison suspect",
    "the military": "army general soldier battle war commander navy",
    "royalty": "king queen prince duke throne dynasty",
    "religion": "church bishop priest religious god saint prayer",
    "mythology": "mythology goddess legend hero myth",
    "business": "company chairman executive businessman firm acquisition sales",
    "finance": "bank shares investor stock analyst earnings accountant tax",
    "industry": "factory manufacturing steel textile mining plant",
    "energy": "oil gas energy power electricity",
    "farming": "farm farmer crop agriculture cattle",
    "food": "chef restaurant food cooking recipe wine",
    "fashion": "fashion model designer clothing dress",
    "popular music": "singer album song band guitar rock rapper",
    "classical music": "composer orchestra symphony opera violin piano concerto",
    "film": "film movie actor actress director starring",
    "television": "television series episode show sitcom presenter",
    "theatre": "theatre play stage Broadway dancer ballet",
    "literature": "novel writer author poet book fiction",
    "comics": "comic superhero cartoon manga character",
    "games": "video game console player gameplay",
    "art": "painter painting artist sculpture gallery photographer",
    "architecture": "architect building construction bridge tower",
    "journalism": "journalist newspaper reporter editor magazine",
    "education": "school teacher university student professor",
    "history": "historian ancient century archaeology medieval",
    "philosophy": "philosopher philosophy theory ethics sociology",
    "medicine": "doctor hospital patient surgeon nurse disease treatment",
    "dentistry": "dentist dental teeth tooth",
    "biology": "biologist species gene cell protein animal",
    "chemistry": "chemist chemical compound acid molecule",
    "physics": "physicist physics quantum particle mathematician theorem",
    "space": "astronaut spacecraft planet orbit astronomer telescope",
    "computing": "software computer programmer code database server",
    "engineering": "engineer machine engine inventor electrical",
    "transport": "railway train aircraft airline ship car road",
    "geography": "town village river county mountain island population",
    "weather": "storm hurricane flood earthquake weather",
}
_PLACES = "city country town capital London Paris Texas Germany China Chicago Africa Europe"
_PEOPLE = "Mr Mrs Smith Johnson Miller Davis Robert Mary Wilson Thompson Clark"


@cache
def topic_vectors(vectors: WordVectors) -> Floats:
    """Return a unit vector for each of the `TOPICS`."""
    return unit(vectors.of_texts(language_of("en").read(list(TOPICS.values()))))


@cache
def towards_places(vectors: WordVectors) -> Floats:
    """Return the direction from people's names to those of places."""
    places, people = unit(vectors.of_texts(language_of("en").read([_PLACES, _PEOPLE])))
    return np.asarray(places - people)
