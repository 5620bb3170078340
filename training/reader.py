"""Write the ONNX graph of the extractive reader, whose publisher gives none. Nothing is trained."""

import torch
from torch import nn

from graphmem.language.comprehension import EXTRACTOR, GRAPH
from training.tagger.encoder import Embeddings, Layer, Weights, export

if __name__ == "__main__":
    weights = Weights(EXTRACTOR)
    head = nn.Linear(weights.config["hidden_size"], 2)
    head.load_state_dict({part: weights[f"qa_outputs.{part}"] for part in ("weight", "bias")})
    # An update of rank one, which stays zero, has the products run in 8 bits.
    layers = [Layer(weights, index, rank=1) for index in range(weights.config["num_hidden_layers"])]
    reader = nn.Sequential(Embeddings(weights), *layers, head)
    export(reader, EXTRACTOR, {"ids": torch.ones(1, 9, dtype=torch.long)}, ["odds"], GRAPH, {})
