"""The tagger in PyTorch, for its gradients."""

import random
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mailfilter.summary.english.tagger import FADING, REACHES, UNKNOWN, WHOLE_SENTENCE
from mailfilter.summary.english.tags import Tag
from training.english.examples import UNASKED, Example

_WIDTH = 48
_BATCH = 2000  # tokens
_RATE, _DECAY = 8e-3, 0.05
_WORDS_HIDDEN = 0.05  # so that endings and shapes learn to stand in for them
_STRESS = {Tag.STOP: 3.0, Tag.LOOSE: 2.0, Tag.START: 2.0, Tag.CLAUSE: 2.0, Tag.TITLE: 1.5}
_STRESS_OF_GRAMMAR = 0.3


class Network(nn.Module):
    def __init__(self, clues: int, grammar: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(clues, _WIDTH, padding_idx=UNKNOWN)
        self.vectors.weight.data *= 0.2
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH, bias=False) for _ in REACHES)
        self.output = nn.Linear(_WIDTH, len(Tag), bias=False)
        self.prominence = nn.Linear(3, 1, bias=False)
        self.grammar = nn.Linear(_WIDTH, grammar)

    def loss(self, batch: list[Example]) -> Tensor:
        rows, prominence, tags, grammar = (
            nn.utils.rnn.pad_sequence([torch.from_numpy(example[field]) for example in batch], True, padding)
            for field, padding in enumerate((UNKNOWN, 0, UNASKED, UNASKED), 1)
        )
        rows[..., 0] *= torch.rand(rows.shape[:2]) > _WORDS_HIDDEN
        words = self._in_context(rows, [len(example.tokens) for example in batch])
        odds = self.output(words) + functional.pad(self.prominence(prominence), (Tag.TITLE, 0))
        stress = (tags != UNASKED) * torch.tensor([_STRESS.get(tag, 1.0) for tag in Tag])
        of_tags = functional.binary_cross_entropy_with_logits(odds, tags.clamp(min=0), stress) * len(Tag)
        guesses = self.grammar(words).log_softmax(2).gather(2, grammar.clamp(min=0)) * (grammar != UNASKED)
        return of_tags - _STRESS_OF_GRAMMAR * guesses.sum(2).mean()

    def _in_context(self, rows: Tensor, lengths: list[int]) -> Tensor:
        size = rows.shape[1]
        is_word = (torch.arange(size) < torch.tensor(lengths)[:, None])[..., None]
        earlier = torch.from_numpy(FADING[:size, :size].copy())
        words = self.vectors(rows).sum(2)
        for reach, layer in zip(REACHES, self.layers, strict=True):
            if reach == WHOLE_SENTENCE:
                before, after = earlier @ words, earlier.mT @ words
            else:
                padded = functional.pad(words, (0, 0, reach, reach))
                before, after = padded[:, :size], padded[:, -size:]
            words = (words + layer(torch.cat((before, words, after), 2)).relu()) * is_word
        return words

    @torch.no_grad()
    def save(self, file: Path, clues: list[str]) -> None:
        np.savez(
            file,
            clues=np.frombuffer("\n".join(clues).encode(), np.uint8),
            vectors=self.vectors.weight.half().numpy(),
            layers=torch.stack([layer.weight.T for layer in self.layers]).numpy(),
            output=self.output.weight.numpy(),
            prominence=self.prominence.weight[0].numpy(),
        )


def fitted(examples: list[Example], clues: int, grammar: int, epochs: int) -> Network:
    torch.manual_seed(0)
    order = random.Random(0)
    network = Network(clues, grammar)
    batches = _batches(examples)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, epochs * len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for epoch in range(epochs):
        order.shuffle(batches)
        total = 0.0
        for batch in batches:
            optimizer.zero_grad()
            loss = network.loss(batch)
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.3f}", file=sys.stderr)
    return network


def _batches(examples: list[Example]) -> list[list[Example]]:
    """Of like lengths, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.rows)):
        if len(batches[-1]) * len(example.rows) > _BATCH:
            batches.append([])
        batches[-1].append(example)
    return batches
