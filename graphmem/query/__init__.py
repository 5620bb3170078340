"""From a question to a computed answer and a context."""
