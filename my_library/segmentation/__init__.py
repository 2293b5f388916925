"""Nested sentences and clauses (Hildebrand et al. 2020)."""

from my_library.segmentation import pcfg, predictor, reader, rnng, shift_reduce

__all__ = ["pcfg", "predictor", "reader", "rnng", "shift_reduce"]
