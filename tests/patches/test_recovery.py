import signal
import subprocess
import time

import pytest
import torch

from tests.support import BIN, allennlp


@pytest.mark.parametrize(
    "sign",
    [
        "metrics_epoch_3.json",
        pytest.param("config.json", marks=pytest.mark.processes),
        pytest.param("training_state_e2_b0.th", marks=pytest.mark.processes),
        pytest.param("model_state_e40_b0.th", marks=pytest.mark.processes),
    ],
)
def test_a_killed_run_resumes_to_the_same_weights(trained, tmp_path, sign):
    """The kill comes as soon as the file ``sign`` appears."""
    arguments = ["train", "fixtures/configs/rnng.jsonnet", "-s", tmp_path]
    with subprocess.Popen([BIN / "allennlp", *arguments], stdout=subprocess.DEVNULL) as process:
        while not (tmp_path / sign).exists() and process.poll() is None:
            time.sleep(0.0001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    allennlp(*arguments, "--recover")
    for name in ("best.th", "model_state_e40_b0.th"):
        unbroken = torch.load(trained("rnng").with_name(name))
        torch.testing.assert_close(torch.load(tmp_path / name), unbroken, rtol=0, atol=0)
