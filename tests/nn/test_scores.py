import sys

from tests.support import run

SCRIPT = """
import sys, torch
from my_library.nn.scores import Scores

def work(rank):
    torch.distributed.init_process_group("gloo", f"file://{sys.argv[1]}", rank=rank, world_size=2)
    scores = Scores()
    for _ in range(1 + 2 * rank):
        scores.add_accuracy("las", rank, 1)
        scores.get_metrics()
    print(scores.get_metrics(reset=True)["las"], flush=True)

if __name__ == "__main__":
    torch.multiprocessing.spawn(work, nprocs=2)
"""


def test_workers_with_uneven_shards_pool_their_counts(tmp_path):
    (script := tmp_path / "workers.py").write_text(SCRIPT)
    assert run(sys.executable, script, tmp_path / "store").stdout.count("0.75") == 2
