"""Tell when two ways of writing a name may be one person's."""

import re
import unicodedata
from collections.abc import Sequence

from firm.course.classroom.facts import LASTING, Person

LONGEST_NAME = 6  # words
SHORTEST_ID = 5  # characters; a shorter one could be in a file's name by chance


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


def named_in(parts: Sequence[str], people: Sequence[Person]) -> list[Person]:
    """Return those whose id, or else whole name, is in the names of a file and its folders."""
    said, whole = set().union(*map(phrases, parts)), {"".join(words(part)) for part in parts}

    def has_id(person: Person) -> bool:
        ids = [person.ids[kind].partition("@")[0] for kind in LASTING if kind in person.ids]
        bare = ["".join(words(one)) for one in ids]
        return any(one in (said if len(one) >= SHORTEST_ID else whole) for one in bare)

    by_id, by_name = [*filter(has_id, people)], [p for p in people if spellings(p.name) & said]
    # One namesake's address may be just their name, so only an id that is no name settles it.
    settled = [
        p for p in by_id if not any(are_alike(p.name, i.partition("@")[0]) for i in p.ids.values())
    ]
    return settled or list({person.key: person for person in by_id + by_name}.values())
