"""Faster training on a CPU."""

from typing import Any

from allennlp.data import TensorDict
from allennlp.training import GradientDescentTrainer, Trainer
from allennlp.training.optimizers import AdamWOptimizer, Optimizer
from torch import Tensor, autocast, cpu


@Trainer.register("cpu_bfloat16", constructor="from_partial_objects")
class CpuBfloat16Trainer(GradientDescentTrainer):
    """The usual trainer, which on such a CPU multiplies in bfloat16. Validation never does."""

    def batch_outputs(self, batch: TensorDict, for_training: bool) -> dict[str, Tensor]:
        is_faster = cpu.get_capabilities().get("avx512_bf16", False)
        with autocast("cpu", enabled=for_training and is_faster):
            return super().batch_outputs(batch, for_training)


@Optimizer.register("fused_adamw")
class FusedAdamW(AdamWOptimizer):
    """AdamW in one pass over each tensor, which matters for large embedding tables."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for group in self.param_groups:
            group["fused"] = True
