"""Train the statement tagger, print its scores, and write its weights and its learning curve."""

import argparse
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import torch

from graphmem.language.tagger import BASE, WEIGHTS, Tagger
from training.corpus import HELD_OUT
from training.tagger import score
from training.tagger.examples import read_messages, senses_in
from training.tagger.fit import fit
from training.tagger.network import Network

ROOT = Path(__file__).parents[2]
STATEMENTS = ROOT / "training" / "statements"
CURVE = ROOT / "docs" / "tagger-curve.svg"
RANK, UPPER_LAYERS, RATE = 32, 3, 2e-3
CURVE_EPOCHS, FURTHER_EPOCHS = 2, 4


def split():
    files = sorted(STATEMENTS.glob("*.txt"))
    held_out = [file for file in files if file.match(HELD_OUT)]
    return read_messages(file for file in files if file not in held_out), read_messages(held_out)


def evaluate(network, messages):
    """The network's calibration and its frames, as onnxruntime gives them."""
    with tempfile.TemporaryDirectory() as folder:
        network.save(Path(folder) / WEIGHTS.name, calibration=[])
        tagger = Tagger(Path(folder) / WEIGHTS.name, BASE)
    tagger.candidates = cache(lambda text: [*Tagger.candidates(tagger, text)])
    tagger.calibration = score.calibrate(tagger, messages)
    found = [tagger.read(text) for text, _ in messages]
    score.report(messages, found)
    return tagger.calibration, found


def climb(training, held_out, random):
    """Train on more and more of the text. The last network has seen it all."""
    curve = {}
    for share in (8, 4, 2, 1):
        messages = random.sample(training, len(training) // share)
        print(f"{len(messages)} messages")
        network = Network(BASE, RANK, UPPER_LAYERS, senses_in(training))
        fit(network, messages, CURVE_EPOCHS, RATE, random)
        _, found = evaluate(network, held_out)
        curve[len(messages)] = [
            score.measure(held_out, found, score.BALANCED_FLOOR, parts)[2]
            for parts in (score.CORE, score.WHOLE)
        ]
    return network, curve


def finish(network, training, held_out, random, epochs, rate):
    fit(network, training, epochs, rate, random)
    calibration, _ = evaluate(network, held_out)
    network.save(WEIGHTS, calibration)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--further", type=int, metavar="EPOCHS", help="from the shipped weights")
    further = parser.parse_args().further
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    random = Random(0)
    training, held_out = split()
    if further:
        network = Network(BASE, RANK, UPPER_LAYERS, senses_in(training))
        network.load(WEIGHTS)
        finish(network, training, held_out, random, further, RATE / 2)
    else:
        network, curve = climb(training, held_out, random)
        score.plot(curve, CURVE_EPOCHS, CURVE)
        finish(network, training, held_out, random, FURTHER_EPOCHS, RATE)
