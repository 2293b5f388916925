"""Find event triggers in raw text, from the encoder pass that also scores the pairs."""

from collections.abc import Sequence

import torch
from torch import Tensor

from my_library.subevents.documents import Event
from my_library.subevents.layout import Layout
from my_library.text.tokens import is_punctuation


class TriggerDetector(torch.nn.Module):
    """Judges each word alone, since HiEve's triggers are single words."""

    def __init__(self, input_dim: int, hidden_dim: int = 128, threshold: float = 0.4) -> None:
        super().__init__()
        self.threshold = threshold
        self.scorer = torch.nn.Sequential(
            torch.nn.Dropout(0.3),
            torch.nn.Linear(input_dim, hidden_dim),
            torch.nn.GELU(),
            torch.nn.Dropout(0.3),
            torch.nn.Linear(hidden_dim, 1),
        )

    def loss(self, states: Tensor, layout: Layout, events: Sequence[Event]) -> Tensor:
        """``states`` is (num_words, input_dim). A longer trigger is taught by its first word."""
        logits = self.scorer(states)[:, 0]
        targets = torch.zeros_like(logits)
        targets[[layout.words_of(event)[0] for event in events]] = 1
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)

    def forward(self, states: Tensor, layout: Layout, text: str) -> list[Event]:
        is_trigger = (self.scorer(states)[:, 0].sigmoid() > self.threshold).tolist()
        found = [
            token
            for token, chosen in zip(layout.tokens, is_trigger, strict=False)
            if chosen and not is_punctuation(token.form)
        ]
        return [Event(f"e{n}", a, b, text[a:b]) for n, (_, a, b) in enumerate(found, start=1)]
