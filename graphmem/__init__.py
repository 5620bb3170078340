"""graphmem: a memory with a sense of time."""
