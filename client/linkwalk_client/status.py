"""Which gRPC status stands for which error."""

from grpc import StatusCode

from linkwalk_client import errors

CODES: dict[type[errors.LinkwalkError], StatusCode] = {
    errors.InvalidInput: StatusCode.INVALID_ARGUMENT,
    errors.NotFound: StatusCode.NOT_FOUND,
    errors.Unavailable: StatusCode.UNAVAILABLE,
    errors.SetupError: StatusCode.FAILED_PRECONDITION,
    errors.Unauthenticated: StatusCode.UNAUTHENTICATED,
    errors.Overloaded: StatusCode.RESOURCE_EXHAUSTED,
    errors.DeadlineExceeded: StatusCode.DEADLINE_EXCEEDED,
}
ERRORS = {code: error for error, code in CODES.items()}


def code_of(error: BaseException) -> StatusCode:
    """Return the gRPC status that stands for an error."""
    return next((code for kind, code in CODES.items() if isinstance(error, kind)), StatusCode.INTERNAL)


# The server adds this metadata to the errors that it raises, which tells them from a connection that failed.
ANSWERED = "linkwalk-answered"
