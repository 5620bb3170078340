"""From the words of a message to assertions. `local` is the extractor that needs no key."""
