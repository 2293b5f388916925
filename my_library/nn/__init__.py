"""What the models share: word encoders, layers, metrics and the spanning-tree decoder."""

from my_library.nn import bilstm, hashed_encoder, stock_encoder, trainer, transformer_encoder

__all__ = ["bilstm", "hashed_encoder", "stock_encoder", "trainer", "transformer_encoder"]
