"""Wikipedia's and Wikidata's own dumps as sources.

python -m benchmarks.wikis latgalian   imports that Wikipedia less the text of every tenth article, and links those
python -m benchmarks.wikis growth      imports generated dumps of each kind at two sizes, the second ten times larger
"""

import bz2
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

import psutil
from lxml import etree

from linkwalk import Document, Linker, Mention, Options
from linkwalk.files.gold import Gold
from linkwalk.training.evaluation import end_to_end, evaluate
from linkwalk_loader.sources.wiki import Wiki
from tests.support.processes import program, run
from workshop.data import data_folder

KB = "wikis"
LINK = re.compile(r"\[\[([^\[\]|:]+)(?:\|([^\[\]|]+))?\]\](\w*)")
RECORDS = 10_000


def sentences(wikitext):
    """Lines of prose that have a link, with the links as gold."""
    for line in wikitext.replace("'''", "").replace("''", "").split("\n"):
        text, mentions, uris, end = "", [], [], 0
        for link in LINK.finditer(line):
            text, name, end = text + line[end : link.start()], (link[2] or link[1]) + link[3], link.end()
            mentions.append(Mention(name, len(text), len(text) + len(name)))
            uris.append([Wiki("ltg", frozenset()).uri(link[1]) or ""])
            text += name
        text += line[end:]
        if mentions and len(text) > 60 and text[0].isalpha() and not re.search(r"[\[\]{}<>|]", text):
            yield Gold(Document(text, mentions), uris)


def latgalian(folder):
    dump = etree.fromstring(
        bz2.decompress((data_folder() / "formats/mediawiki/ltgwiki.xml.bz2").read_bytes())
    )
    articles = [
        page.find("{*}revision/{*}text")
        for page in dump.iterfind("{*}page")
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None
    ]
    golds = [gold for text in articles[::10] for gold in sentences(text.text or "")]
    for text in articles[::10]:
        text.text = ""
    (folder / "ltgwiki.xml").write_bytes(etree.tostring(dump, encoding="utf-8"))
    run("loader", "import", folder / "ltgwiki.xml", "--kb", KB, "--force")
    with Linker(KB) as linker:
        given = evaluate(linker, golds, Options(min_confidence=0))
        print(
            f"{len(golds)} paragraphs, {given.mentions} links to articles; given: {given.micro_accuracy:.1f}"
        )
        print(
            "plain text:",
            {name: round(value, 1) for name, value in end_to_end(linker, golds, Options()).items()},
        )


def wikipedia(count, random):
    yield '<mediawiki xml:lang="en"><siteinfo></siteinfo>'
    for number in range(count):
        targets = (int(count * random.random() ** 3) for _ in range(10))
        text = " ".join(
            f"It lies by [[Town {target}|town no. {target}]], as {{{{cite|page={target}}}}} says."
            for target in targets
        )
        yield f"<page><title>Town {number}</title><ns>0</ns><revision><text>{escape(text)}</text></revision></page>"
    yield "</mediawiki>"


def wikidata(count, random):
    for number in range(count):
        values = ({"entity-type": "item", "id": f"Q{int(count * random.random() ** 3)}"} for _ in range(10))
        claims = {
            "P47": [{"mainsnak": {"datavalue": {"value": value}}, "rank": "normal"} for value in values]
        }
        labels = {tag: {"value": f"Town {number}"} for tag in ("en", "de", "fr")}
        yield json.dumps({"type": "item", "id": f"Q{number}", "labels": labels, "claims": claims})


def timed_import(path):
    """Seconds, and the peak of the loader's and its parsers' memory in GB, less mapped files."""
    command = [
        program("loader"),
        "import",
        path,
        "--kb",
        KB,
        "--force",
        "--embedder",
        "benchmarks.loading:constant",
    ]
    started, peak = time.perf_counter(), 0
    loader = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while loader.poll() is None:
        with suppress(psutil.Error):
            held = [process.memory_info() for process in (loader, *loader.children(recursive=True))]
            peak = max(peak, sum(entry.rss - entry.shared for entry in held))
        time.sleep(0.1)
    if loader.returncode:
        sys.exit(f"the import of {path} failed")
    seconds = time.perf_counter() - started
    run("loader", "drop", "--kb", KB)
    return seconds, peak / 1e9


def growth(folder):
    for kind, name in ((wikipedia, "dump.xml"), (wikidata, "dump.json")):
        for count in (RECORDS, 10 * RECORDS):
            with (folder / name).open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in kind(count, Random(0)))
            seconds, peak = timed_import(folder / name)
            print(f"{kind.__name__}: {count:,} records, {seconds:.0f} s, {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"latgalian": latgalian, "growth": growth}[sys.argv[1]](Path(scratch))
