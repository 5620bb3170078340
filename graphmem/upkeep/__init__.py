"""Looking after a memory: erasing, editing, moving, rebuilding and checking it."""
