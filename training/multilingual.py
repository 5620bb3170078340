"""Write the ONNX graph of the multilingual embedder. Nothing is trained."""

import torch
from torch import nn

from graphmem.language.embedder import GRAPH, MULTILINGUAL
from training.tagger.encoder import Embeddings, Layer, Weights, export

if __name__ == "__main__":
    weights = Weights(MULTILINGUAL)
    layers = [Layer(weights, index, rank=0) for index in range(weights.config["num_hidden_layers"])]
    encoder = nn.Sequential(Embeddings(weights), *layers)
    ids = {"ids": torch.ones(1, 9, dtype=torch.long)}
    export(encoder, MULTILINGUAL, ids, ["states"], GRAPH, {})
