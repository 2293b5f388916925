import signal
import subprocess
import time

import torch

from tests.support import BIN, allennlp


def test_a_killed_run_resumes_to_the_same_weights(trained, tmp_path):
    arguments = ["train", "fixtures/configs/rnng.jsonnet", "-s", tmp_path]
    with subprocess.Popen([BIN / "allennlp", *arguments], stdout=subprocess.DEVNULL) as process:
        while not (tmp_path / "metrics_epoch_3.json").exists() and process.poll() is None:
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not (tmp_path / "model.tar.gz").exists()
    allennlp(*arguments, "--recover")
    for name in ("best.th", "model_state_e40_b0.th"):
        unbroken = torch.load(trained("rnng").with_name(name))
        torch.testing.assert_close(torch.load(tmp_path / name), unbroken, rtol=0, atol=0)
