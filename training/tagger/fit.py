"""The training loop."""

import time

import torch

from graphmem.language.runtime import load_tokenizer
from training.tagger.encoder import PRECISION
from training.tagger.examples import batches, varied

MASKED = 0.04  # the share of tokens hidden, so that frames are read from their context too


def fit(network, messages, epochs, rate, random):
    tokenizer = load_tokenizer(network.base)
    mask = tokenizer.token_to_id("[MASK]") or tokenizer.token_to_id("<mask>")
    optimizer = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), fused=True)
    for epoch in range(epochs):
        started, total = time.process_time(), 0.0
        steps = batches(varied(messages, random), tokenizer, network.senses, random)
        for step, batch in enumerate(steps):
            done = (epoch + (step + 1) / len(steps)) / epochs
            optimizer.param_groups[0]["lr"] = rate * min(done / 0.05, (1 - done) / 0.7, 1)
            hidden = torch.rand(batch.ids.shape) < MASKED
            hidden[:, 0] = False
            batch.ids[hidden] = mask
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == PRECISION):
                loss = network.loss(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        seconds = time.process_time() - started
        print(f"epoch {epoch + 1}: loss {total / len(messages):.3f}, {seconds:.0f} s", flush=True)
