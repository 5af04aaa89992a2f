"""The one normalisation of names, shared by the loader, the linker and the matcher."""

import re
import unicodedata
from urllib.parse import unquote

# Stored with everything that holds normalised names. Changing `normalise` means a new number.
NORMALISATION = 1

_SPELLED_OUT = {
    "&": " and ", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i",
    "'": "", "’": "", "‘": "", "`": "", "´": "", "ʻ": "", "ʼ": "", "+": "+", "#": "#", "™": "", "®": "",
}  # fmt: skip
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
_LOOSE_SIGN = re.compile(r"(?<![^ ])[+#]+|[+#]+(?=[^ +#]{2})")
# `re` skips quickly to a fixed first character.
_INITIALS_GAP = re.compile(r" (?=[a-z](?![^ ]))(?<=(?<![^ ])[a-z] )")
_QUALIFIER = re.compile(r"(?<=\S)[ _]\([^()]*\)$")


class _Folding(dict[int, str]):
    """A `str.translate` table that works out each character on first sight."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _SPELLED_OUT:
            folded = _SPELLED_OUT[character]
        else:
            folded = "".join(map(self._fold, unicodedata.normalize("NFKD", character).casefold()))
        self[code] = folded
        return folded

    @staticmethod
    def _fold(character: str) -> str:
        if character in _SPELLED_OUT:
            return _SPELLED_OUT[character]
        category = unicodedata.category(character)
        if category == "Cf" or _ACCENT.match(character):
            return ""
        return character if category[0] in "LNM" else " "


_FOLDING = _Folding()


def folded(character: str) -> str:
    """Return what `words` makes of one character: letters, nothing, or a space."""
    return _FOLDING[ord(character)]


def words(name: str) -> list[str]:
    """Return the words of a name, without case, accents or punctuation.

    Signs that tell names apart stay: `C++` is not `C`, and `!!!` is not nothing.
    """
    plain = name.translate(_FOLDING)
    if "+" in plain or "#" in plain:
        plain = _LOOSE_SIGN.sub(" ", plain)
    if not plain.isascii():
        plain = unicodedata.normalize("NFC", plain)
    return plain.split() or "".join(c for c in name if c.isprintable() or c.isspace()).split()


def normalise(name: str) -> str:
    """Return the form under which names are indexed and compared. Initials join: `U.S.` and `US` are both `us`."""
    return join_initials(" ".join(words(name)))


def join_initials(spaced: str) -> str:
    """Close the spaces between single letters."""
    return _INITIALS_GAP.sub("", spaced)


def without_qualifier(title: str) -> str:
    """Return a title less its disambiguation suffix (section 5.1): `Paris (film)` is named `Paris`."""
    return _QUALIFIER.sub("", title) if title.endswith(")") else title


def page_identity(uri: str) -> str:
    """Return what all spellings of one page share: `Z%C3%BCrich` is `Zürich`. Ids that are no IRIs stay as given."""
    if "%" not in uri or "://" not in uri:
        return uri
    try:
        return unquote(uri, errors="strict")
    except UnicodeDecodeError:
        return uri
