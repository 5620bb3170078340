"""What an agent keeps beside the graph: notes, blocks, runbooks, and reflection on them."""
