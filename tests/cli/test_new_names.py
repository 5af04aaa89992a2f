import re

from linkwalk import Entity, Link, LinkedDocument, Linker, MemoryKnowledgeBase
from linkwalk_cli.new_names import NewNames

KNOWN = [Entity("1", "Ada Quill"), Entity("2", "Ira Levinson"), Entity("3", "Harbour Lights")]


def table(tmp_path, *texts):
    """In the texts, [a name] has no link and {a name} has one."""
    names = NewNames(lambda: Linker(MemoryKnowledgeBase(KNOWN)))
    for marked in texts:
        text, links = re.sub(r"[][{}]", "", marked), []
        for number, found in enumerate(re.finditer(r"([\[{])(.*?)[]}]", marked)):
            start = found.start() - 2 * number
            links.append(Link(found[2], start, start + len(found[2]), "1" if found[1] == "{" else None))
        names.add(LinkedDocument("", text, tuple(links), "", "", {}))
    header, *rows = names.rows(tmp_path / "new.csv")
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_variants_are_gathered_and_adjectives_come_last(tmp_path):
    rows = table(
        tmp_path,
        "An [American] film by [Ira Levin]. [Levin] wrote the [American] book on [Monday].",
        "An [American] writer, [Ira Levin], met {Ada Quill}. [Quill] left, as did [Mr. Levin].",
        "The [French] director [Orla Whitcombe] is [American], and made [Harbour Lights].",
        "[Levin's] play had a [French] cast. He is [American].",
    )
    assert [(row["name"], row["mentions"]) for row in rows] == [
        ("Ira Levin", 5),
        ("Orla Whitcombe", 1),
        ("American", 5),
        ("French", 2),
    ]
    assert (rows[0]["aliases"], rows[0]["documents"], rows[0]["nearest"]) == (
        "Levin|Mr. Levin",
        3,
        "Ira Levinson <2>",
    )
    assert "by [Ira Levin]. Levin" in rows[0]["example"]


def test_a_surname_that_two_people_bear_joins_neither(tmp_path):
    rows = table(tmp_path, "[Jo Marlock] came.", "[Boris Marlock] came.", "Then [Marlock] left.")
    assert sorted(row["name"] for row in rows) == ["Boris Marlock", "Jo Marlock", "Marlock"]


def test_a_possessive_that_every_use_has_is_an_alias(tmp_path):
    (row,) = table(tmp_path, "We ate at [Marlow's].", "[Marlow's] was shut.")
    assert (row["name"], row["aliases"]) == ("Marlow", "Marlow's")


def test_edited_rows_stay_until_they_are_imported(tmp_path):
    (tmp_path / "new.csv").write_text(
        "id,name,aliases,type,mentions,documents,example,nearest\n"
        "new:levin,Ira Levin,Levin,,1,1,,\nnew:orla,Orla,,Person,1,1,,\nnew:jo,Jo,,,1,1,,\n1,Ada Quill,,Person,1,1,,\n"
    )
    rows = table(tmp_path, "[Levin] met [Boris Marlock].")
    assert [(row["name"], row["type"]) for row in rows] == [
        ("Ira Levin", ""),
        ("Orla", "Person"),
        ("Boris Marlock", ""),
    ]
