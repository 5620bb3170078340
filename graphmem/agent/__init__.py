"""Tools, working context, reflection and a workspace, on top of a Memory."""
