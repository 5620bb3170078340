"""Answering from the sentences themselves, where the graph did not catch what they say."""
