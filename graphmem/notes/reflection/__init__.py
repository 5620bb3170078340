"""Looking back over a memory, to tidy it and to draw observations from it."""
