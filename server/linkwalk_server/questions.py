"""The calls that link nothing, which gRPC and HTTP share. Each is a request's fields, and answers with its reply's."""

from dataclasses import fields
from typing import Any, Self, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model, model_validator
from pydantic.alias_generators import to_camel

from linkwalk.files.jsonl import refusal_of
from linkwalk.linker.request import Request
from linkwalk.runtime.clock import Deadline
from linkwalk_client import limits
from linkwalk_client.documents import Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_server.service import Service

DEFAULT_MATCHES, DEFAULT_HITS = 5, 10
_CAUSES = {"extra_forbidden": "is no field of this request"}
Reply = dict[str, Any]
ANY_VALUE = TypeAdapter[Any](Any)  # serialises a reply, in which a dataclass is an object


class Body(BaseModel):
    """The fields of a protobuf message, in either of its spellings. A null stands for one that was left out."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, populate_by_name=True)

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        """Return some fields as a message of this kind, or refuse them by the field at fault."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InvalidInput(refusal_of(error, _CAUSES)) from error

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class OfKb(Body):
    """A request that may name a knowledge base."""

    kb: str = ""


_option_fields: dict[str, Any] = {
    option.name: (get_type_hints(Options)[option.name], getattr(Options(), option.name))
    for option in fields(Options)
}
_Options = create_model("Options", __base__=Body, **_option_fields)


class WithOptions(OfKb):
    """A request that has options."""

    options: _Options = _Options()  # type: ignore[valid-type]

    def chosen(self) -> Options:
        """Return the options, checked."""
        given = vars(self.options).copy()
        given["preset"] = given["preset"] or Options.preset
        return Options(**given)


class Question(OfKb):
    """A request that the server's own process answers."""

    def ask(self, service: Service, deadline: Deadline) -> Reply:
        """Wait for the question's turn, and return its answer."""
        return service.ask(self.kb, self.answer, deadline)

    def answer(self, request: Request) -> Reply:
        """Return the reply's fields."""
        raise NotImplementedError


class Describe(Question):
    """Describes the knowledge base."""

    def answer(self, request: Request) -> Reply:
        return vars(request.describe())


class ListCandidates(WithOptions, Question):
    """Lists a name's candidates."""

    name: str = Field(default="", min_length=1, validate_default=True)
    type: str | None = None

    def answer(self, request: Request) -> Reply:
        found = request.candidates(Mention(self.name, type=self.type), self.chosen())
        return {"candidates": found, "generation": request.kb.about.generation}


class Search(WithOptions, Question):
    """Ranks entities for a few words."""

    query: str = ""
    top: int = DEFAULT_HITS

    def answer(self, request: Request) -> Reply:
        hits = request.search(self.query, self.chosen(), self.top)
        return {"hits": hits, "generation": request.kb.about.generation}


class _Columns(Body):
    model_config = ConfigDict(from_attributes=True)  # gRPC gives a message, and HTTP a dictionary

    values: dict[str, str] = Field(default_factory=dict)


class Match(Question):
    """Matches some names."""

    queries: list[str] = Field(default_factory=list)
    top: int = DEFAULT_MATCHES
    min_score: float | None = None
    type: str | None = None
    on: list[_Columns] = Field(default_factory=list, max_length=limits.MATCH_QUERIES)

    def ask(self, service: Service, deadline: Deadline) -> Reply:
        return service.match(self.kb, self.answer, deadline)

    def answer(self, request: Request) -> Reply:
        on = [cells.values for cells in self.on]
        found = request.match(self.queries, self.top, self.min_score, self.type, on)
        results = [
            {"query": query, "matches": matches} for query, matches in zip(self.queries, found, strict=True)
        ]
        return {"results": results, "generation": request.matched_generation}


class GetEntities(Question):
    """Gives the entity at each URI."""

    uris: list[str] = Field(default_factory=list, max_length=limits.MENTIONS)

    def answer(self, request: Request) -> Reply:
        results = [{"entity": entity} for entity in request.entities(self.uris)]
        return {"results": results, "generation": request.kb.about.generation}


class LinksAmong(Question):
    """Lists the links among some entities, for the page."""

    uris: list[str] = Field(default_factory=list, max_length=limits.DRAWN_ENTITIES)

    def answer(self, request: Request) -> Reply:
        return {"links": request.links_among(self.uris), "generation": request.kb.about.generation}
