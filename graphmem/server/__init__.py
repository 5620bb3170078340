"""graphmem as an HTTP service."""
