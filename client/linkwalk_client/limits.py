"""Every limit on a request. docs/operations.md lists them for users."""

TEXT_CHARACTERS = 1_000_000
CONTEXT_CHARACTERS = 20_000
OFFSET = 2**53  # of a mention in a text that was not sent
MENTIONS = 10_000
MENTION_CHARACTERS = 500  # keeps a name's 2- and 3-grams under Lucene's 1,024 terms
ID_CHARACTERS = 2_000
CANDIDATES = 1_000
STEPS = 10_000
CHILDREN = 1_000
RESTARTS = 64
ALTERNATIVES = 100
MATCH_QUERIES = 1_000
MATCHES = 100
MATCH_COLUMNS = 20
DRAWN_ENTITIES = 100
MESSAGE_BYTES = 16 * 2**20
CONCURRENT_CALLS = 64
HTTP_DOCUMENTS = 1_000
UPLOAD_SECONDS = 60
JSON_DEPTH = 100
KEPT_TYPES = 100
WHERE_VALUES = 1_000
KEPT_ENTITIES = 100_000
LOOKUP_WORK = 1_000_000  # mentions × candidates
SEARCH_WORK = 20_000_000  # mentions × steps × restarts × (children + 1)
DEADLINE_SECONDS = 60.0  # of a call that sets none
