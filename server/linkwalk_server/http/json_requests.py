"""The bodies of the JSON calls. They have the fields of the protobuf messages, in either of its spellings."""

import json
from dataclasses import fields
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, model_validator
from pydantic.alias_generators import to_camel
from starlette.datastructures import QueryParams

from linkwalk.files.table import conditions_of
from linkwalk_client import limits
from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_server.service import DEFAULT_HITS, DEFAULT_MATCHES


class Body(BaseModel):
    """A JSON object, in which a null stands for a field that was left out."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return (
            {name: value for name, value in given.items() if value is not None}
            if isinstance(given, dict)
            else given
        )


class _Mention(Body):
    text: str = ""
    start: int | None = None
    end: int | None = None
    type: str | None = None
    entity: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_string(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


class _Document(Body):
    id: str = ""
    text: str = ""
    mentions: list[_Mention] | None = Field(default=None, max_length=limits.MENTIONS)
    mentions_given: bool = False
    detect: bool = False
    context: str = ""

    def document(self) -> Document:
        mentions = [Mention(**vars(mention)) for mention in self.mentions or ()]
        return Document(
            self.text,
            mentions if self.mentions is not None or self.mentions_given else None,
            self.id,
            self.detect,
            self.context,
        )


_option_fields: dict[str, Any] = {
    option.name: (get_type_hints(Options)[option.name], getattr(Options(), option.name))
    for option in fields(Options)
}
_Options = create_model("Options", __base__=Body, **_option_fields)


class OfKb(Body):
    """A request that may name a knowledge base."""

    kb: str = ""


class _WithOptions(OfKb):
    options: _Options = _Options()  # type: ignore[valid-type]

    def chosen(self) -> Options:
        given = vars(self.options).copy()
        given["preset"] = given["preset"] or Options.preset
        return Options(**given)


class LinkRequest(_WithOptions):
    """The body of `/v1/link`."""

    document: _Document = _Document()


class CandidatesRequest(_WithOptions):
    """The body of `/v1/candidates`."""

    name: str = Field(min_length=1)
    type: str | None = None


class SearchRequest(_WithOptions):
    """The body of `/v1/search`."""

    query: str = ""
    top: int = DEFAULT_HITS


class _Columns(Body):
    values: dict[str, str] = Field(default_factory=dict)


class MatchRequest(OfKb):
    """The body of `/v1/match`."""

    queries: list[str] = Field(default_factory=list)
    top: int = DEFAULT_MATCHES
    min_score: float | None = None
    type: str | None = None
    on: list[_Columns] = Field(default_factory=list)


class UrisRequest(OfKb):
    """The body of a request about some entities."""

    uris: list[str] = Field(default_factory=list, max_length=limits.MENTIONS)


Request = TypeVar("Request", bound=OfKb)


def parse_json(text: bytes | str, field: str = "the request") -> dict[str, Any]:
    """Return the value of some JSON, or refuse it by the name of its field."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{field} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise InvalidInput(f"{field} must be a JSON object")
    return value


def search_body(parameters: QueryParams) -> bytes:
    """Return the parameters of `GET /v1/search` as a body."""
    if unknown := set(parameters).difference(["q", "top", "type", "where", "kb"]):
        raise InvalidInput(f"{min(unknown)[:80]}: is none of the parameters q, top, type, where and kb")
    options = {"types": parameters.getlist("type"), "where": conditions_of(parameters.getlist("where"))}
    return json.dumps(
        {"query": parameters.get("q"), "top": parameters.get("top"), "options": options}
    ).encode()


def request_of(kind: type[Request], body: bytes, kb: str) -> Request:
    """Return a body as a request of some kind, or refuse it by the field at fault."""
    try:
        given = parse_json(body or b"{}")
        return kind.model_validate(given | {"kb": kb} if given.get("kb") in (None, "") else given)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in first["loc"])
        cause = (
            "is no field of this request"
            if first["type"] == "extra_forbidden"
            else first["msg"].partition(" or instance")[0]
        )
        raise InvalidInput(f"{where[1:]}: {cause}") from error
