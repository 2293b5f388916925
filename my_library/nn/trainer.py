"""Training in 16 bits on the CPUs that have instructions for it."""

from allennlp.data import TensorDict
from allennlp.training import GradientDescentTrainer, Trainer
from torch import Tensor, autocast, cpu


@Trainer.register("cpu_bfloat16", constructor="from_partial_objects")
class CpuBfloat16Trainer(GradientDescentTrainer):
    """The usual trainer, which on such a CPU multiplies in bfloat16. Validation never does."""

    def batch_outputs(self, batch: TensorDict, for_training: bool) -> dict[str, Tensor]:
        is_faster = cpu.get_capabilities().get("avx512_bf16", False)
        with autocast("cpu", enabled=for_training and is_faster):
            return super().batch_outputs(batch, for_training)
