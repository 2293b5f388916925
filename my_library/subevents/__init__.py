"""Subevent detection with event-based text segmentation (Wang et al. 2021)."""

from my_library.subevents import (
    constraint_learning,
    cross_segment,
    graph_scorer,
    labelled,
    model,
    predictor,
    reader,
)

__all__ = [
    "constraint_learning",
    "cross_segment",
    "graph_scorer",
    "labelled",
    "model",
    "predictor",
    "reader",
]
