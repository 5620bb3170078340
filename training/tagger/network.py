"""The tagger's network. Its lower layers propose anchors, and its upper ones read each frame."""

import onnx
import torch
from torch import nn
from torch.nn import functional

from graphmem.language.embedder import MiniLM
from graphmem.language.tagger import LAYERS, MODALITIES, PHASES, POINTERS
from training.corpus import KINDS
from training.tagger.encoder import Embeddings, Layer, Weights, export

CLASSES = {
    "real": 2,
    "kind": len(KINDS),
    "phase": len(PHASES),
    "modality": len(MODALITIES),
    "corrects": 2,
}
PROPOSED = -2.5  # the log odds from which an anchor is read
MOST_ANCHORS = 24
REACH = 12  # tokens further from the anchor than this are told only their side
SHUT = -1e4


class Network(nn.Module):
    def __init__(self, base, rank, upper, senses):
        super().__init__()
        weights = Weights(base)
        width, depth = weights.config["hidden_size"], weights.config["num_hidden_layers"]
        self.base = base
        self.embeddings = Embeddings(weights)
        layers = [Layer(weights, index, rank) for index in range(depth)]
        self.lower, self.upper = nn.ModuleList(layers[:-upper]), nn.ModuleList(layers[-upper:])
        self.shape = _embedding(6, width, 0.01)
        self.distance = _embedding(2 * REACH + 1, width, 0.01)
        self.distance.weight.data[REACH].normal_(std=0.3)
        self.distance.weight.data[:REACH] += torch.randn(width) * 0.05
        self.layer = _embedding(len(LAYERS), width, 0.03)
        self.anchors = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 256), nn.GELU(), nn.Linear(256, len(LAYERS))
        )
        self.anchors[-1].bias.data.fill_(-4)
        self.norm = nn.LayerNorm(width)
        self.token, self.anchor = nn.Linear(width, 256), nn.Linear(width, 512)
        self.pointers = nn.Linear(256, 2 * len(POINTERS))
        self.classes = nn.Linear(4 * width, sum(CLASSES.values()))
        self.sense, self.meaning = nn.Linear(4 * width, 96), nn.Linear(384, 96, bias=False)
        self.name_senses(senses)

    def name_senses(self, senses):
        """A slot's name is scored by its embedding, so that rare names learn from like ones."""
        self.senses = senses
        self.register_buffer("meanings", torch.tensor(MiniLM().embed(senses)) * 5, persistent=False)

    def propose(self, ids, shapes, opens, padding=None):
        states = self.embeddings(ids) + self.shape(shapes)
        for layer in self.lower:
            states = layer(states, padding)
        return states, self.anchors(states).float() + SHUT * (1 - opens[..., None].float())

    def read(self, states, positions, layers, padding=None):
        """The log probabilities of each anchor's pointers and classes."""
        distances = torch.arange(states.shape[1])[None] - positions[:, None]
        states = states + self.distance(distances.clamp(-REACH, REACH) + REACH)
        states = states + self.layer(layers)[:, None]
        for layer in self.upper:
            states = layer(states, padding)
        states = self.norm(states)
        anchor = (states * (distances == 0)[..., None]).sum(1)
        gain, shift = self.anchor(anchor)[:, None].split(256, -1)
        pointers = self.pointers(functional.gelu(self.token(states) * (1 + gain) + shift)).float()
        if padding is not None:
            pointers = pointers + padding[..., None]
        pointers = pointers.transpose(1, 2).log_softmax(-1).unflatten(1, (len(POINTERS), 2))
        # The kind turns on what the value and the subject are, so it sees all their tokens.
        starts, ends = pointers[:, :2].detach().exp().unbind(2)
        inside = starts.cumsum(-1) * (1 - ends.cumsum(-1) + ends) + 1e-6
        spans = (inside / inside.sum(-1, keepdim=True)) @ states
        whole = torch.cat([anchor, spans.flatten(1), states[:, 0]], -1)
        classes = self.classes(whole).split([*CLASSES.values()], -1)
        senses = self.sense(whole) @ self.meaning(self.meanings).T / 4
        return pointers, *(part.float().log_softmax(-1) for part in (*classes, senses))

    def forward(self, ids, shapes, opens):
        """One text, as it is read at run time. The best anchor is always read."""
        opens = opens + (torch.arange(ids.shape[1]) == 0)
        states, odds = self.propose(ids, shapes, opens)
        odds = odds.flatten()
        odds, chosen = odds.topk((odds > PROPOSED).sum().clamp(1, MOST_ANCHORS))
        positions, layers = chosen // len(LAYERS), chosen % len(LAYERS)
        anchors = torch.stack([positions, layers], 1)
        return anchors, functional.logsigmoid(odds), *self.read(states, positions, layers)

    def loss(self, batch):
        states, odds = self.propose(batch.ids, batch.shapes, batch.opens, batch.padding)
        truth = torch.zeros_like(odds)
        truth[tuple(batch.anchors.T)] = 1
        loss = functional.binary_cross_entropy_with_logits(odds, truth, reduction="sum")
        # The upper layers learn to turn down the likeliest of the false anchors.
        wanted = len(odds) // 4 + 1
        wanted += -(wanted + len(batch.anchors)) % 6  # to keep to a few shapes
        _, false = (odds.detach() + SHUT * truth).flatten().topk(wanted)
        false = torch.stack(torch.unravel_index(false, odds.shape), 1)
        rows, positions, layers = torch.cat([batch.anchors, false]).T
        pointers, real, *classes = self.read(states[rows], positions, layers, batch.padding[rows])
        true = len(batch.anchors)
        loss = loss - real[:true, 1].sum() - real[true:, 0].sum()
        loss = loss - 0.5 * pointers[:true].gather(3, batch.pointers[..., None]).sum()
        for scores, right in zip(classes, batch.classes.T, strict=True):
            loss = loss + (0.4 if scores is classes[-1] else 1) * functional.cross_entropy(
                scores[:true], right, reduction="sum", label_smoothing=0.02
            )
        return loss

    def load(self, path):
        """Take up the weights that `save` wrote. It kept them in 16 bits."""
        stored = onnx.load(path, load_external_data=False).graph.initializer
        self.load_state_dict(
            {
                tensor.name.removesuffix(".16"): torch.tensor(onnx.numpy_helper.to_array(tensor))
                for tensor in stored
                if tensor.name.endswith(".16")
            }
        )

    def save(self, path, calibration):
        inputs = {name: torch.ones(1, 9, dtype=torch.long) for name in ("ids", "shapes", "opens")}
        outputs = ["anchors", "proposed", "pointers", *CLASSES, "senses"]
        fitted = {"kinds": KINDS, "senses": self.senses, "calibration": calibration}
        export(self, self.base, inputs, outputs, path, fitted)


def _embedding(rows, width, spread):
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=spread)
    return table
