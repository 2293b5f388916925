"""Two CPU workers whose shards differ in size."""

import json
import socket

import pytest

from tests.support import allennlp

# An odd number of instances, so that one worker has a batch more.
ODD_DATA = {
    "rnng": "fixtures/segmentation/story.txt#0:90",
    "parser": "fixtures/parsing/tiny.conllu",
    "subevents": "fixtures/subevents/corpus",
}


@pytest.mark.processes
@pytest.mark.parametrize("name", ["rnng", "parser", "subevents"])
def test_two_workers_report_the_metrics_of_one(trained, command, tmp_path, name):
    config = json.loads(trained(name).with_name("config.json").read_text())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config["distributed"] = {"cuda_devices": [-1, -1], "primary_port": port}
    config["trainer"]["num_epochs"] = 12
    config["validation_data_loader"] = {"batch_size": 1}
    config["validation_data_path"] = data = ODD_DATA[name]
    config |= {"test_data_path": data, "evaluate_on_test": True}
    (path := tmp_path / "config.json").write_text(json.dumps(config))
    allennlp("train", path, "-s", tmp_path / "out")

    pooled = json.loads((tmp_path / "out" / "metrics.json").read_text())
    alone = json.loads(command("evaluate", tmp_path / "out" / "model.tar.gz", data)[1])
    alone.pop("loss", None)
    assert any(alone.values())
    for prefix in ("best_validation_", "test_"):
        assert {key: pooled[prefix + key] for key in alone} == pytest.approx(alone)
