"""The names under which a paper's links and identifiers are indexed and looked up."""

import re
from binascii import b2a_base64
from zlib import adler32, crc32

from tui_papers.duplicates.identity import ARXIV_DOI
from tui_papers.index.tokens import words

_ARXIV = r"\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7}"
LINK = re.compile(
    rf"https?://.*|www\..+|(?:doi:)?10\.\d{{4,}}/.*|(?:arxiv:)?(?:{_ARXIV})(?:v\d+)?|[\w.]+\.\w+/.+", re.I
)
_ID = rf"(?i)(10\.\d{{4,}}/[^?#]+)|({_ARXIV})(?:v\d+)?(?:\.pdf)?/?(?:[?#].*)?$|[?&]id=([\w-]+)"


def digest(name: str) -> str:
    """Stands in for a title or an address, since long terms that occur once are the slowest to index."""
    data = name.encode(errors="replace")
    return b2a_base64((crc32(data) << 16 | adler32(data) >> 16).to_bytes(6), newline=False).decode()


def link_name(link: str) -> str:
    """A bare identifier stays as it is, so that its start finds it."""
    _, scheme, address = link.lower().partition("://")
    return digest(address.removeprefix("www.").removesuffix("/")) if scheme else f"@{link.lower()}"


def key_name(cite_key: str) -> str:
    """Exports put hyphens for what BibTeX cannot take in a key, so only letters and digits count."""
    return digest("#" + "".join(filter(str.isalnum, cite_key.lower())))


def head_name(word: str) -> str:
    """For the papers whose title has this, run together, before a colon."""
    return digest(f":{word}")


def code_name(word: str) -> str:
    """For the papers whose `repository_name` this is."""
    return digest(f"/{word}")


def repository_name(link: str) -> str:
    """What the code at this address is called, as one word."""
    return "".join(words(link.removesuffix(".git").split("://")[-1].split("/")[:3][-1]))


def ids_in(link: str) -> list[str]:
    """The DOIs, arXiv ids and OpenReview ids that a typed link holds."""
    ids = [one for found in re.findall(_ID, link.rstrip(".,;")) for one in found if one]
    return ids + [one[len(ARXIV_DOI) :] for one in ids if one.lower().startswith(ARXIV_DOI)]


def names_of(link: str) -> list[str]:
    """Every name that a typed link may be indexed under."""
    address = link.rstrip(".,;")
    return list(map(link_name, (address if "://" in link else f"://{address}", *ids_in(link))))
