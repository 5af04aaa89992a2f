"""Model-written sentences with a gap for a name."""

import re
from random import Random

from linkwalk.files.gold import Gold
from linkwalk_client.documents import Document, Mention

# These could be about anyone.
PLAIN_FRAMES = """
    {} will join us on Tuesday.|Could you forward this to {}?|I spoke with {} this morning.|Thanks, {}!
    Ask {} whether the room is free.|{} said that it would be ready soon.|We are still waiting to hear from {}.
    Has anyone seen {} today?|{} and I went over the notes yesterday.|Let {} know when you get there.
    The next call is with {}, at three.|{} is away until the end of the month.|Many happy returns to {}.
    I left the keys with {}.|{} signed off on it last week.|Present: {}.|You should talk to {} first.
    As {} pointed out, we need more time.|Put {} on the list.|{} called while you were out.|Who is {}?
    Tell me about {}.|We had lunch with {} and talked for an hour.|{} wrote the report.|It was {} who noticed.
    {} booked the train and the hotel.|{} has paid the invoice.|{} cannot log in to the new server.
    {} is bringing a cake for the party.|{} is off sick and has gone to the doctor.|{} sent the signed contract back.
    {} will miss the meeting because of the storm.|{} has the figures for the budget.|{} filed the documents today.
"""
ROLE_FRAMES = """
    {Role} {} said so on Monday.|The {role} {} arrived late.|{}, a {role}, was there too.|My {role}, {}, called back.
    We heard from {role} {} last week.|Their {role} {} has left.|{}, the local {role}, agreed.|Ask the {role}, {}.
    It was a fine day for {role} {}.|A {role} named {} wrote to us.|{} works as a {role} in town.
"""
PLACE_FRAMES = """
    They will open an office in {} next year.|She flew back from {} on Sunday.|The talks in {} have ended.
    Prices have risen across {}.|He grew up near {}.|The next meeting is in {}.|{} is lovely in the spring.
"""
# These could be about any firm, work or building.
THING_FRAMES = """
    Have you heard of {}?|{} came up again in the meeting.|We have no news of {} yet.|That one belongs to {}.
    Please add {} to the agenda.|I read something about {} last night.|{} was mentioned twice in the notes.
    The file on {} is out of date.|What do we know about {}?|This was put together for {}.|Next up: {}.
    She has a low opinion of {}.|It all began with {}.|{} is on the second page.|They were taken over by {}.
    Nobody had a word to say against {}.|He is writing a piece on {}.|Is {} still on our list?|It came from {}.
    The question about {} is still open.|{} turned out to be the better choice.|Most of it is owned by {}.
    We compared it with {} and found little difference.|Somebody asked me about {} today.|It was paid for by {}.
"""


def one_of(frames: str, random: Random) -> str:
    """Draw one of some frames."""
    return random.choice(re.split(r"\||\n +", frames.strip()))


def filled(frame: str, name: str, uris: list[str]) -> Gold:
    """Return a frame with a name in its gap, which means one of the `uris`, or with none a stranger."""
    start = frame.index("{}")
    return Gold(Document(frame.replace("{}", name), [Mention(name, start, start + len(name))]), [uris])
