"""UD parsing, and split-parse-relink (Hildebrand et al. 2020, section 5)."""

from my_library.parsing import model, predictor, reader

__all__ = ["model", "predictor", "reader"]
