"""From messages and files to assertions, passages and the graph."""
