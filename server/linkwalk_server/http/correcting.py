"""The page's calls about rules: one lists what can be corrected, and the other is the only call that writes."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field
from starlette.responses import Response

from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j import rules
from linkwalk.linker.choices import choices_for
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput
from linkwalk_server.http.calls import Call, Forbidden, json_reply
from linkwalk_server.questions import Body, OfKb

MOST_RULES = 100  # in one call


class _Rule(Body):
    action: Literal["pin", "ignore", "block", "block-branch"]
    name: str = Field("", max_length=limits.MENTION_CHARACTERS)
    entity: str = Field("", max_length=limits.ID_CHARACTERS)
    label: str = Field("", max_length=limits.ID_CHARACTERS)

    def rule(self) -> Rule:
        needed = {part: getattr(self, part).strip() for part in rules.NEEDS[self.action]}
        if missing := [part for part, value in needed.items() if not value]:
            raise InvalidInput(f"{self.action} needs the {missing[0]}")
        return Rule(self.action, needed.get("name", ""), needed.get("entity", ""), self.label or None)


class _Correction(OfKb):
    add: list[_Rule] = Field([], max_length=MOST_RULES)
    remove: list[_Rule] = Field([], max_length=MOST_RULES)
    if_unchanged: bool = False


class _Name(OfKb):
    name: str


def choices(call: Call) -> Response:
    """List the rules that bear on a name, and the entities that it may mean."""
    message = call.message(_Name)
    found = call.service.ask(message.kb, lambda request: choices_for(request, message.name), call.deadline)
    shown = [_fields(rule) | {"label": rule.label or ""} for rule in found.rules]
    return json_reply({"rules": shown, "entities": found.entities})


def correct(call: Call) -> Response:
    """Change the rules. The reply has those that were `replaced`, which a caller adds again to undo the change."""
    _check_allowed(call)
    message = call.message(_Correction)
    add = [given.rule() for given in message.add]
    remove = [given.rule() for given in message.remove]
    database = call.service.linker.catalog.database
    corrected = call.service.ask(
        message.kb,
        lambda request: rules.correct(
            database, request.kb.about.name, add, remove, if_unchanged=message.if_unchanged
        ),
        call.deadline,
    )
    return json_reply({"rules": len(corrected.rules), "replaced": list(map(_fields, corrected.replaced))})


def _fields(rule: Rule) -> dict[str, str]:
    return {"action": rule.action, "name": rule.name, "entity": rule.entity}


def _check_allowed(call: Call) -> None:
    """Refuse a call on a read-only server, and any that a page of another origin could have sent."""
    headers = call.request.headers
    if not call.service.allows_corrections:
        raise Forbidden("this server is read-only; start it with --allow-corrections")
    # Behind a proxy the Host may be another, so a browser's own word on the origin comes first.
    if site := headers.get("sec-fetch-site"):
        is_own = site == "same-origin"
    else:
        is_own = "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host")
    if not is_own:
        raise Forbidden("a correction is not taken from a page of another origin")
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Forbidden("send a correction with `Content-Type: application/json`, which no web form can")
