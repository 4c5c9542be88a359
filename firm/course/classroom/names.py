"""Tell when two ways of writing a name may be one person's."""

import re
import unicodedata

LONGEST_NAME = 6  # words


def words(text: str) -> list[str]:
    """Return a name's words, without case or accents.

    >>> words("Zoë_de la Peña-2")
    ['zoe', 'de', 'la', 'pena', '2']
    """
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+|\d+", bare.casefold())


def spellings(name: str) -> set[str]:
    """Return a name run together, starting from any word, as Canvas writes Ann Lee as leeann."""
    own = words(name)
    return {"".join(own[k:] + own[:k]) for k in range(len(own))}


def are_alike(name: str, other: str) -> bool:
    return bool(spellings(name) & spellings(other))


def phrases(text: str) -> set[str]:
    """Return the spellings of every run of words in a file's name."""
    own = words(text)
    runs = {" ".join(own[k : k + n + 1]) for k in range(len(own)) for n in range(LONGEST_NAME)}
    return set().union(*map(spellings, runs))
