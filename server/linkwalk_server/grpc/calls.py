"""Each gRPC call, from its request to its reply."""

from dataclasses import asdict

from linkwalk.linker.request import Request
from linkwalk.runtime.clock import Deadline
from linkwalk_client import limits, messages
from linkwalk_client.documents import Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import LinkedDocument
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_server.service import DEFAULT_HITS, DEFAULT_MATCHES, Service


def link(service: Service, message: pb.LinkRequest, deadline: Deadline) -> pb.LinkResponse:
    """Answer `Link`."""
    document, options = messages.document_from(message.document), messages.options_from(message.options)
    return pb.LinkResponse(
        document=pb.LinkedDocument.FromString(
            service.link(message.kb, document, options, deadline, serialised)
        )
    )


def serialised(_: Request, linked: LinkedDocument) -> bytes:
    """Return a linked document as a message."""
    return messages.linked_message(linked).SerializeToString()


def candidates(
    service: Service, message: pb.ListCandidatesRequest, deadline: Deadline
) -> pb.ListCandidatesResponse:
    """Answer `ListCandidates`."""
    if not message.name:
        raise InvalidInput("name: is empty")
    name, options = Mention(message.name, type=message.type), messages.options_from(message.options)

    def work(request: Request) -> pb.ListCandidatesResponse:
        found = [pb.Candidate(**vars(candidate)) for candidate in request.candidates(name, options)]
        return pb.ListCandidatesResponse(candidates=found, generation=request.kb.about.generation)

    return service.ask(message.kb, work, deadline)


def search(service: Service, message: pb.SearchRequest, deadline: Deadline) -> pb.SearchResponse:
    """Answer `Search`."""
    top = message.top if message.HasField("top") else DEFAULT_HITS
    options = messages.options_from(message.options)

    def work(request: Request) -> pb.SearchResponse:
        hits = [pb.Hit(**vars(hit)) for hit in request.search(message.query, options, top)]
        return pb.SearchResponse(hits=hits, generation=request.kb.about.generation)

    return service.ask(message.kb, work, deadline)


def match(service: Service, message: pb.MatchRequest, deadline: Deadline) -> pb.MatchResponse:
    """Answer `Match`."""
    top = message.top if message.HasField("top") else DEFAULT_MATCHES
    min_score = message.min_score if message.HasField("min_score") else None

    def work(request: Request) -> pb.MatchResponse:
        found = request.match(
            list(message.queries), top, min_score, message.type, [dict(cells.values) for cells in message.on]
        )
        results = [
            pb.MatchResult(query=query, matches=[pb.Match(**asdict(match)) for match in matches])
            for query, matches in zip(message.queries, found, strict=True)
        ]
        return pb.MatchResponse(results=results, generation=request.matched_generation)

    return service.match(message.kb, work, deadline)


def describe(service: Service, message: pb.DescribeRequest, deadline: Deadline) -> pb.DescribeResponse:
    """Answer `Describe`."""
    return pb.DescribeResponse(**vars(service.ask(message.kb, Request.describe, deadline)))


def entities(service: Service, message: pb.GetEntitiesRequest, deadline: Deadline) -> pb.GetEntitiesResponse:
    """Answer `GetEntities`."""
    if len(message.uris) > limits.MENTIONS:
        raise InvalidInput(f"uris: there are {len(message.uris):,}, and the limit is {limits.MENTIONS:,}")

    def work(request: Request) -> pb.GetEntitiesResponse:
        found = request.entities(list(message.uris))
        results = [pb.EntityResult(entity=pb.Entity(**vars(item)) if item else None) for item in found]
        return pb.GetEntitiesResponse(results=results, generation=request.kb.about.generation)

    return service.ask(message.kb, work, deadline)
