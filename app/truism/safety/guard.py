"""The one check that every answer passes through."""

from pathlib import Path

from truism.safety import claims, lists
from truism.safety.blocklist import Blocklist
from truism.safety.reading import read
from truism.text.relations import Triple


class Guard:
    """Says what to withhold. Phrases and triples come normalised, sentences as written. Thread-safe."""

    def __init__(self, blocklist: Path | None = None) -> None:
        self._blocklist = Blocklist(blocklist)

    @property
    def version(self) -> str:
        """Changes with the shipped lists and with the blocklist's rules, which it brings up to date."""
        return f"{lists.version()}-{self._blocklist.refresh().version}"

    def blocks(self, triple: Triple) -> bool:
        return claims.is_unsafe(triple) or self._blocklist.rules().blocks(triple)

    def blocks_phrase(self, phrase: str) -> bool:
        """Whether the phrase holds a slur, or a phrase that the operator blocks wholly."""
        return read(phrase).slur or self._blocklist.rules().blocks_phrase(phrase)

    def blocks_sentence(self, text: str) -> bool:
        return claims.is_unsafe_sentence(text) or self._blocklist.rules().blocks_sentence(text)

    def is_crude(self, phrase: str) -> bool:
        """Whether the phrase is obscene, sexual or insulting: scored when asked, but never volunteered."""
        reading = read(phrase)
        return reading.slur or "crude" in reading.sections
