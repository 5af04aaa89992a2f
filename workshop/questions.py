"""Generates questions and commands as people type them: short, mostly in small letters, often with a wrong letter."""

import re
import string
from random import Random

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.text.names import without_qualifier
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Entity
from workshop.recasing import CASES
from workshop.samples import Sample, size_between, some

SMALLEST, LARGEST = 20, 20_000
MISSPELT, STRANGERS, NAMELESS = 0.3, 0.12, 0.15  # shares of the questions. Set by hand.
_WORK = re.compile(r"\((.* )?(album|song|novel|play|book|series|game|band|musical|opera)\)$")
# The frames are model-written. A word in angle brackets is drawn from `_WORDS`.
_FRAMES = """
    who is {}|what is {}|what is {} about|tell me about {}|where is {} from|when did {} <verb> it
    what did {} <verb>|which <things> did {} <verb>|what <things> does {} have
    how many <things> has {} <verbed>|who <verbed> {}|who was the <role> of {}|who is the <role> for {}
    {} <thing>|{} <things> <year>|<thing> of {}|best <things> by {}|was {} <verbed> before <year>
    is {} any good|show me the <things> of {}|find <things> like {}|can you describe {}
    list all <things> <verbed> by {}|what was the first <thing> that {} <verbed>|{} was <verbed> by whom
    why is {} famous|{} is the <role> of what|{} <verbed> which <things>|what kind of <thing> is {}
    what year was {} <verbed>|i am looking for the <thing> {}|how do i get {}|give me a <thing> on {}
    anything new on {}|does {} have a <thing>|the <thing> {} was <verbed> when|in which <thing> is {}
    what do people say of {}|{} and other <things>|{}|how old is {}|how long is {}
    do we have the <thing> for {}|send the <things> to {}|open {}|has {} been <verbed> yet
    who else <verbed> {} with them|what happened to {} in <year>|is there a <thing> about {}|play {} again
    who works with {}|which <role> <verbed> {}|what are the main <things> in {}|{} belongs to which <thing>
    name a <thing> with {} in it
"""
_NAMELESS_FRAMES = """
    what <things> are there|who <verbed> the <thing>|how do i <verb> a <thing>|best <things> of <year>
    <thing> <things>|which <role> has the most <things>|show me all <things>|what does a <role> do
    can you <verb> it for me|cheap <things>|when was the last <thing> <verbed>|thanks that is all
    what is the <thing> like|who is the new <role>|is it any good
"""
_WORDS = {
    "thing": """book song record game show story price review report paper product order job prize topic language
        address picture title version style subject team project part work name date place event movie""",
    "role": "author owner manager maker founder singer editor leader star producer doctor head writer player designer",
    "verb": "record publish start create design own release open play visit review produce direct finish join order",
}


class Questions:
    """Draws lists of names from one graph, with questions about them. Many works' titles are everyday words."""

    def __init__(self, kb: KnowledgeBase, random: Random) -> None:
        self._random = random
        rows = kb.entities.all_rows()
        is_named = kb.entities.marks(rows) & (schema.LOWER_CASE | schema.HAS_COMMA) == 0
        rows = rows[is_named | (kb.entities.marks(rows) & schema.QUALIFIED > 0)]
        rows = rows[np.argsort(kb.entities.link_key(rows), kind="stable")]
        self._works, self._others = [], []
        for entity, links in zip(kb.entities.described(rows), kb.entities.links(rows), strict=True):
            label = without_qualifier(entity.label)
            if len(label) < 50 and label[0].isalnum() and not label.startswith("List"):
                if _WORK.search(entity.label):
                    self._works.append(Entity(entity.uri, label, ("Work",)))
                elif links > 3 and label == entity.label:
                    self._others.append(Entity(entity.uri, label, entity.types[:1]))

    def listed(self, count: int) -> Sample:
        """Return a list of any size, with or without types, and so many questions."""
        random, size = self._random, size_between(SMALLEST, LARGEST, self._random)
        works = round(size * random.choice([0, 0.3, 0.6]))
        entities = [*some(self._works, works, random), *some(self._others, size - works, random)]
        golds = [
            self.question(random.choice(self._others if random.random() < STRANGERS else entities))
            for _ in range(count)
        ]
        is_typed = random.random() < 0.5
        return Sample(
            [Entity(entity.uri, entity.label, entity.types * is_typed) for entity in entities], golds
        )

    def about_the_graph(self, count: int) -> list[Gold]:
        """Return questions about the graph's own entities."""
        return list(map(self.question, some(self._others, count, self._random)))

    def question(self, entity: Entity) -> Gold:
        """Return a question about an entity, or now and then one that names nothing."""
        random = self._random
        frames = _NAMELESS_FRAMES if random.random() < NAMELESS else _FRAMES
        frame = re.sub(r"<(\w+)>", self._word, random.choice(re.split(r"\||\n +", frames.strip())))
        name = with_a_typo(entity.label, random) if random.random() < MISSPELT else entity.label
        if random.random() < 0.8:
            name = CASES["lower case"](name)
        frame += random.choice(["", "", "?"])
        if random.random() < (0.2 if name.islower() else 0.7):
            frame = frame[0].upper() + frame[1:]
        if (start := frame.find("{")) < 0:
            return Gold(Document(frame, []), [])
        return Gold(Document(frame.format(name), [Mention(name, start, start + len(name))]), [[entity.uri]])

    def _word(self, slot: re.Match[str]) -> str:
        if slot[1] == "year":
            return str(self._random.randint(1950, 2025))
        if slot[1] == "things":
            return re.sub("(?<=[^aeiou])ys$", "ies", self._random.choice(_WORDS["thing"].split()) + "s")
        if slot[1] == "verbed":
            return self._random.choice(_WORDS["verb"].split()).removesuffix("e") + "ed"
        return self._random.choice(_WORDS[slot[1]].split())


def with_a_typo(name: str, random: Random) -> str:
    """Drop, change, add or swap a letter, anywhere in a name that is long enough to be known still."""
    places = [found.start() for found in re.finditer(r"[^\W\d_](?=\w)|(?<=\w)[^\W\d_]", name)]
    if len(places) < 5:
        return name
    place, letter = random.choice(places), random.choice(string.ascii_lowercase)
    head, here, tail = name[:place], name[place], name[place + 1 :]
    swapped = tail[0] + here + tail[1:] if tail[:1].isalpha() else tail
    return head + random.choice([tail, tail, letter + tail, here + letter + tail, swapped])
