"""The little English that the linker knows. In other languages these rules seldom fire, and do no harm."""

import re

FUNCTION_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am among an
    and another any are around as at be because been before behind being below between both but by can
    could de despite did do does during each either even every few for from had has have he her here
    hers him his how however i if in including instead into is it its just last later least less many
    may me meanwhile might more most much must my neither never next no nor not now of off often on once
    one only or other others our out over per perhaps said says several she should since so some still
    such than that the their them then there these they this those though through thus to today too
    under unless until up upon very was we were what when where whether which while who whom whose why
    will with within without would yes yesterday yet you your""".split()
)
LEGAL_FORMS = frozenset(
    """ab ag bv co companies company corp corporation cos gmbh group holding holdings inc incorporated
    limited llc llp lp ltd nv plc pty sa spa""".split()
)
HONORIFICS = frozenset(
    """capt chairman chancellor coach col dr gen gov governor judge justice lord lt mayor minister miss mr
    mrs ms president prof professor rep rev sen senator sgt sir""".split()
)
CALENDAR = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july
    august september october november december jan feb aug sept oct nov dec""".split()
)
GENERATIONS = frozenset({"jr", "sr", "ii", "iii"})
WORKS = frozenset(
    """album book character comics ep episode film game musical novel play series song""".split()
)
# Words of names that are seldom people's.
IMPERSONAL = frozenset(
    """air airport american association avenue bank bay beach british center central centre church city
    club college committee council county court cup department district east eastern fc federal fort
    great greater high hospital house institute international island islands lake league lower middle
    mount national new north northern old park party port province republic river road royal saint san
    santa school sea society south southern st state states street team union united university upper
    valley war west western world""".split()
)
PLACE_CUES = frozenset(
    """across around at from in near northern southern eastern western to outside""".split()
)

_LIFE = re.compile(r"\bborn\b|\d{4} ?[–-] ?[^)]{0,20}\d{4} ?\)")
_PLURALS = (("ies", "y"), ("es", ""), ("s", ""), ("men", "man"))
_DEMONYMS = (
    ("an", "a"), ("ian", ""), ("ian", "a"), ("ian", "y"), ("ian", "e"), ("an", "o"), ("an", ""), ("an", "e"),
    ("an", "y"), ("ese", ""), ("ese", "a"), ("ese", "on"), ("i", ""), ("ish", "ain"), ("ish", "en"),
    ("ish", "ey"), ("ish", "and"), ("ish", "land"),
)  # fmt: skip


def bare(name: str) -> str:
    """A normalised name less a leading article or honorific, and less trailing legal forms."""
    parts = name.split()
    while len(parts) > 1 and (parts[0] == "the" or parts[0] in HONORIFICS):
        del parts[0]
    while len(parts) > 1 and (parts[-1] in LEGAL_FORMS or parts[-1] == "and"):
        del parts[-1]
    return " ".join(parts)


def singulars(name: str) -> list[str]:
    """What the name could be the plural or, its apostrophe gone, the possessive of."""
    return _with_endings(name, _PLURALS)


def homelands(name: str) -> list[str]:
    """What the name could be the demonym of. Most guesses name nothing, and cost an index seek each."""
    return _with_endings(name.removesuffix("s"), _DEMONYMS)


def _with_endings(name: str, endings: tuple[tuple[str, str], ...]) -> list[str]:
    return [
        name[: -len(old)] + new for old, new in endings if name.endswith(old) and len(name) > len(old) + 1
    ]


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word not in FUNCTION_WORDS)


def may_be_personal(name: str) -> bool:
    """Whether a normalised name is shaped like a person's."""
    parts = [part for part in name.split() if part not in HONORIFICS and part != "de"]
    ordinary = (FUNCTION_WORDS, LEGAL_FORMS, IMPERSONAL)
    return 2 <= len(parts) <= 4 and all(
        part.isalpha() and (len(part) == 1 or not any(part in kind for kind in ordinary)) for part in parts
    )


def is_biography(abstract: str) -> bool:
    return _LIFE.search(abstract[:150]) is not None
