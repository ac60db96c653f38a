"""Turning what a corpus or a subject wrote into text that can only ever be read."""

import re

_ACTIVE = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    r"|^\s*::|(?<=##)\["
)


def _escape(found: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02X}" for byte in found[0].encode(errors="surrogatepass"))


def inert(text: str) -> str:
    """One line, with \\xHH for whatever a terminal, an XML parser or a CI runner could act on."""
    return _ACTIVE.sub(_escape, text)
