"""Decodes a web page or a mail by the character set that it declares."""

import codecs
from contextlib import suppress

# Pages and mails that declare one of these use the wider set freely, and browsers read them so.
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "ascii": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "tis-620": "cp874",
}
_UNKNOWN_TO_PYTHON = {
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "x-sjis": "cp932",
    "iso-8859-8-i": "iso8859-8",
}


def decoded(content: bytes, charset: str) -> str:
    """Return the text in the named character set.

    With an empty or unknown name, such as `unknown-8bit`, it is UTF-8 if it can be, and otherwise Windows-1252.
    """
    with suppress(LookupError, ValueError):
        codec = codecs.lookup(_UNKNOWN_TO_PYTHON.get(charset.lower(), charset)).name
        return content.decode(_WIDER.get(codec, codec), "replace")
    with suppress(UnicodeDecodeError):
        return content.decode()
    return content.decode("cp1252", "replace")
