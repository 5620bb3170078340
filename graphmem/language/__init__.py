"""The parser, the embedder and the token counter. Each loads on first use."""
