"""Hands XML to the RDF parser, which reads UTF-8 alone and would expand nested entities to gigabytes."""

import codecs
import io
import re
from functools import partial
from itertools import chain

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.files import HEAD_BYTES, Unpacked

ENTITY_BYTES = 1000  # real ones stand for the start of an IRI
_LONGEST_DECLARATION = 2**16
_DECLARATION = re.compile(rb"""<!ENTITY\s*%?\s*([^\s"']+)\s*(?:"([^"]*)|'([^']*))""")
_ENCODING = re.compile(rb"""\sencoding\s*=\s*["']([\w.-]+)["']""")
_REFERENCE = re.compile(rb"&([^\s&;]+);")


class SafeXml:
    """A file's content as UTF-8, which raises InvalidInput once it declares an entity that expands too far."""

    def __init__(self, content: Unpacked) -> None:
        self._content = content
        self._sizes: dict[bytes, int] = {}
        self._unfinished = b""
        head = content.read(HEAD_BYTES)
        declared = _ENCODING.search(head.partition(b">")[0])
        self._encoding = declared[1].decode() if declared else "utf-8"
        self._ready = io.BytesIO()
        bytes_read = chain(
            [_ENCODING.sub(b"", head, 1) if declared else head], iter(partial(content.read, HEAD_BYTES), b"")
        )
        self._texts = codecs.iterdecode(bytes_read, self._encoding)

    def read(self, size: int = -1) -> bytes:
        """Return the next bytes, or refuse XML whose entities could grow without bound."""
        if not (chunk := self._ready.read(size)):
            try:
                self._ready = io.BytesIO(self._checked(next(self._texts, "").encode()))
            except (LookupError, UnicodeError) as error:
                raise InvalidInput(
                    f"{self._content.path}: is not {self._encoding}, as it says; save it as UTF-8"
                ) from error
            chunk = self._ready.read(size)
        return chunk

    def _checked(self, chunk: bytes) -> bytes:
        text = self._unfinished + chunk
        self._unfinished = text[-len(b"<!ENTITY") :]
        start = text.find(b"<!ENTITY")
        while start >= 0:
            found = _DECLARATION.match(text, start)
            if found:
                self._check(found[1], found[2] or found[3] or b"")
            if found.end() == len(text) if found else b">" not in text[start:]:
                self._unfinished = text[start:]
                break
            start = text.find(b"<!ENTITY", start + 1)
        if len(self._unfinished) > _LONGEST_DECLARATION:
            raise InvalidInput(f"{self._content.path}: the declaration of an XML entity does not end")
        return chunk

    def _check(self, name: bytes, value: bytes) -> None:
        size = len(value) + sum(self._sizes.get(inner, 0) for inner in _REFERENCE.findall(value))
        if size > ENTITY_BYTES:
            raise InvalidInput(
                f"{self._content.path}: the XML entity {name[:40].decode(errors='replace')!r} expands to over "
                f"{ENTITY_BYTES:,} bytes; write its text in place"
            )
        self._sizes[name] = max(size, self._sizes.get(name, 0))
