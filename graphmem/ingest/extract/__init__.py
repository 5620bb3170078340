"""From the words of a message to assertions, by rules over spaCy's parse."""

from graphmem.ingest.extract.extractor import Prepared, RuleExtractor

__all__ = ["Prepared", "RuleExtractor"]
