"""Binding: from the words of a description to the facts and events of the graph."""
