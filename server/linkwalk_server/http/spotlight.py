"""DBpedia Spotlight's REST API, so that its clients need only another URL."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote_plus

import numpy as np
from lxml import etree
from starlette.responses import JSONResponse, Response

from linkwalk.linker.request import Request
from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument
from linkwalk_server.http.calls import Call

DEFAULT_CONFIDENCE = 0.5
MOST_FIELDS = 100
_ECHOED = {
    "confidence": str(DEFAULT_CONFIDENCE),
    "support": "0",
    "types": "",
    "sparql": "",
    "policy": "whitelist",
}
_SPELLINGS = {"organization": "organisation", "location": "place"}


class _Spot(NamedTuple):
    """`support` is the entity's number of links, and `second` its runner-up's confidence as a share of its own."""

    name: str
    offset: int
    uri: str | None
    label: str
    confidence: float
    second: float
    support: int
    prior: float
    types: list[str]


@dataclass(frozen=True)
class _Spotting:
    fields: dict[str, str]
    text: str
    spots: list[_Spot]

    def kept(self) -> list[_Spot]:
        wanted = {_type_key(name) for name in self.fields["types"].split(",") if name.strip()}
        refusing = self.fields["policy"].lower() == "blacklist"
        least = _number(self.fields, "support")
        return [
            spot
            for spot in self.spots
            if spot.uri
            and spot.support >= least
            and (not wanted or wanted.isdisjoint(map(_type_key, spot.types)) == refusing)
        ]


def annotate(call: Call, *, spotted: bool = False) -> Response:
    """Answer as Spotlight's `annotate` does, with each name's entity."""
    spotting = _linked(call, spotted)
    resources = [
        {
            "@URI": spot.uri,
            "@support": str(spot.support),
            "@types": ",".join(spot.types),
            "@surfaceForm": spot.name,
            "@offset": str(spot.offset),
            "@similarityScore": str(spot.confidence),
            "@percentageOfSecondRank": str(spot.second),
        }
        for spot in spotting.kept()
    ]
    body = {"@text": spotting.text} | {f"@{name}": spotting.fields[name] for name in _ECHOED}
    if _wants_xml(call):
        return _xml("Annotation", body | {"Resources": {"Resource": resources}})
    return JSONResponse(body | {"Resources": resources})


def candidates(call: Call) -> Response:
    """Answer Spotlight's call for candidates.

    `resource` is the best candidate alone, since a list would break spaCy's client.
    """
    spotting = _linked(call, spotted=False)
    forms = [
        _form(spot)
        | {
            "resource": {
                "@label": spot.label,
                "@uri": (spot.uri or "").rpartition("dbpedia.org/resource/")[2],
                "@contextualScore": str(spot.confidence),
                "@percentageOfSecondRank": str(spot.second),
                "@support": str(spot.support),
                "@priorScore": str(spot.prior),
                "@finalScore": str(spot.confidence),
                "@types": ", ".join(spot.types),
            }
        }
        for spot in spotting.kept()
    ]
    return _forms(call, spotting.text, forms)


def spot(call: Call) -> Response:
    """Answer as Spotlight's `spot` does, with the names alone."""
    spotting = _linked(call, spotted=False)
    return _forms(call, spotting.text, list(map(_form, spotting.spots)))


ROUTES: dict[str, Callable[[Call], Response]] = {
    "annotate": annotate,
    "candidates": candidates,
    "spot": spot,
    "disambiguate": partial(annotate, spotted=True),
}


def _linked(call: Call, spotted: bool) -> _Spotting:
    try:
        form = parse_qsl(call.body.decode(), errors="strict", max_num_fields=MOST_FIELDS)
    except ValueError as error:
        raise InvalidInput("the body must be a URL-encoded form in UTF-8") from error
    fields = _ECHOED | {name: value for name, value in (*call.request.query_params.items(), *form) if value}
    if fields["sparql"]:
        raise InvalidInput("sparql: is not supported; filter with `types`")
    if not fields.get("text", "").strip():
        raise InvalidInput(
            "url: this server fetches no pages; send `text`"
            if "url" in fields
            else "text: is missing or blank"
        )
    spotted |= fields.get("spotter") == "SpotXmlParser"
    document = _spotted(fields["text"]) if spotted else Document(fields["text"])
    _number(fields, "support")
    if not 0 <= (confidence := _number(fields, "confidence")) <= 1:
        raise InvalidInput("confidence: must be a number from 0 to 1")
    options = Options(min_confidence=confidence, alternatives=1, details=True)
    return _Spotting(
        fields, document.text, call.service.link(call.kb, document, options, call.deadline, _spots)
    )


def _spots(request: Request, linked: LinkedDocument) -> list[_Spot]:
    rows = request.kb.entities_at([link.uri or "" for link in linked.mentions]).clip(0)
    entities = request.kb.entities
    supports = entities.links(rows).tolist()
    priors = (entities.pagerank(rows) / np.float64(entities.size)).tolist()
    return [
        _Spot(
            link.text,
            link.start or 0,
            link.uri,
            link.label or "",
            link.confidence,
            min(sum(other.confidence for other in link.alternatives) / max(link.confidence, 1e-9), 1.0),
            support,
            prior,
            [f"DBpedia:{name}" for name in link.types],
        )
        for link, support, prior in zip(linked.mentions, supports, priors, strict=True)
    ]


def _spotted(xml: str) -> Document:
    """GERBIL form-encodes the attributes once more, and Java counts offsets in UTF-16. The names tell which it is."""
    try:
        root = etree.fromstring(xml.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
        forms = [(form.attrib["name"], int(form.attrib["offset"])) for form in root.iter("surfaceForm")]
        written = root.attrib["text"]
    except (etree.XMLSyntaxError, KeyError, ValueError) as error:
        raise InvalidInput(
            'text: must be <annotation text="…"> with <surfaceForm name="…" offset="…"/> inside'
        ) from error
    for decode in (str, unquote_plus):
        text, names = decode(written), [decode(name) for name, _ in forms]
        units = np.cumsum([0, *(1 + (letter > "\uffff") for letter in text)])
        offsets = [offset for _, offset in forms]
        for starts in (offsets, units.searchsorted(offsets).tolist()):
            if all(text.startswith(name, start) for name, start in zip(names, starts, strict=True)) and (
                " " in text or decode is not str or unquote_plus(text) == text
            ):
                return Document(
                    text,
                    [
                        Mention(name, start, start + len(name))
                        for name, start in zip(names, starts, strict=True)
                    ],
                )
    return Document(written, [Mention(name, start, start + len(name)) for name, start in forms])


def _number(fields: dict[str, str], name: str) -> float:
    try:
        return float(fields[name])
    except ValueError as error:
        raise InvalidInput(f"{name}: must be a number") from error


def _type_key(name: str) -> str:
    local = name.strip().rpartition("/")[2].rpartition(":")[2].lower()
    return _SPELLINGS.get(local, local)


def _form(spot: _Spot) -> dict[str, Any]:
    return {"@name": spot.name, "@offset": str(spot.offset)}


def _forms(call: Call, text: str, forms: list[dict[str, Any]]) -> Response:
    body = {"@text": text, "surfaceForm": forms}
    return _xml("annotation", body) if _wants_xml(call) else JSONResponse({"annotation": body})


def _wants_xml(call: Call) -> bool:
    return call.request.headers.get("accept", "").startswith(("text/xml", "application/xml"))


def _xml(tag: str, body: dict[str, Any]) -> Response:
    def element(tag: str, fields: dict[str, Any]) -> Any:
        node = etree.Element(tag, {name[1:]: value for name, value in fields.items() if name[0] == "@"})
        for name, value in fields.items():
            node.extend(
                element(name, item)
                for item in (value if isinstance(value, list) else [value])
                if name[0] != "@"
            )
        return node

    try:
        return Response(etree.tostring(element(tag, body), encoding="utf-8"), media_type="text/xml")
    except ValueError as error:
        raise InvalidInput("text: has a control character that XML cannot hold; accept JSON") from error
