"""The memory as a folder of Markdown, which can be edited and read back."""
