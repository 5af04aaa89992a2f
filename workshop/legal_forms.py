"""Writes linker/linkwalk/matching/legal_forms.txt from GLEIF's ISO 20275 code list (CC0).

python -m workshop.legal_forms CODE_LIST.csv

The list also has banks, trusts and universities, which tell names apart. So a form is kept only if it is a
company's: its abbreviation or its initials are ones that the library cleanco knows, or it ends in the Chinese,
Japanese or Korean for a company. After a tab stands a form's usual abbreviation, where that is a common one.
"""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from cleanco.termdata import terms_by_country, terms_by_type

from linkwalk.matching import core_words as cores
from linkwalk.text.names import normalise, words
from linkwalk.text.word_lists import CONNECTORS, LEGAL_FORMS

NAMES = "Entity Legal Form name Local name", "Entity Legal Form name Transliterated name (per ISO 01-140-10)"
SHORT = "Abbreviations Local language", "Abbreviations transliterated"
KINDS = (
    "Corporation",
    "Joint Stock / Unlimited",
    "Limited",
    "Limited Liability Company",
    "Limited Partnership",
)
LANGUAGE = "Language Code (ISO 639-1)"
# English names in the list are often descriptions, such as "credit union", whose words belong to a firm's name.
PLAIN = {"limited", "unlimited", "liability", "company", "partnership", "public", "private", "proprietary"}
COMPANY = ("会社", "公司", "회사")
SIMPLIFIED = str.maketrans("責無兩", "责无两")  # the list has Taiwan's company forms, and not the mainland's


def _shortest(form: str) -> tuple[int, str]:
    return len(form), form


def _initials(parts: Sequence[str]) -> str:
    return "".join(part[0] for part in parts if len(part) > 2)


def main(path: str) -> None:
    known = {normalise(term) for kind in KINDS for term in terms_by_type[kind]} | LEGAL_FORMS
    known |= {normalise(term) for terms in terms_by_country.values() for term in terms if term[0] >= "\u0400"}
    known = {term for term in known if term not in CONNECTORS}
    squeezed = {term.replace(" ", "") for term in known if len(term) > 2} | LEGAL_FORMS
    forms = {term for term in known if len(term) > 2 and term not in ("private", "unlimited")} | LEGAL_FORMS
    abbreviations: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()):
        short = {normalise(form) for column in SHORT for form in row[column].split(";") if form.strip()}
        spellings = [parts for column in NAMES if (parts := words(row[column]))]
        abbreviated = any(spelling.replace(" ", "") in squeezed for spelling in short)
        initialled = any(len(parts) > 2 and _initials(parts) in squeezed for parts in spellings)
        others = short | {_initials(parts) for parts in spellings if parts[2:]}
        for form in {*others, *map(" ".join, spellings)} - LEGAL_FORMS:
            abbreviations[form].update(sorted(short & LEGAL_FORMS or others & LEGAL_FORMS, key=_shortest))
        for parts in spellings:
            name, initials, is_latin = " ".join(parts), _initials(parts), parts[0][0] <= "z"
            if row[LANGUAGE] == "en" and not PLAIN.issuperset(parts):
                continue
            if name.endswith(COMPANY):
                forms |= {name, name.translate(SIMPLIFIED)}
            elif abbreviated and (len(parts) > 1 or len(name) >= cores.LONG_FORM):
                forms |= {
                    name,
                    *(spelling for spelling in short if " " in spelling and row[LANGUAGE] != "en"),
                }
            elif (
                initialled and len(parts) > 2 and (not is_latin or (initials in LEGAL_FORMS and initials[2:]))
            ):
                forms.add(name)
            if initialled and len(parts) > 2 and not is_latin:
                forms |= {initials} | ({" ".join(parts[1:]), initials[1:]} if len(parts[1]) > 2 else set())
    forms |= {normalise("有限责任公司"), normalise("有限責任公司")}
    forms -= {"and co", "caisse populaire", "public company", "private company", "liability company", "да"}
    lines = ("\t".join([form, *dict(abbreviations[form].most_common(1))]) + "\n" for form in sorted(forms))
    Path(cores.__file__).with_name("legal_forms.txt").write_text("".join(lines), encoding="utf-8")
    print(len(forms), "forms")


if __name__ == "__main__":
    main(sys.argv[1])
