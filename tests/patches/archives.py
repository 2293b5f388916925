"""The files of archives, to alter and pack again."""

import io
import json
import tarfile

import torch
from allennlp.models.archival import NAMED_ARCHIVES


def members(path):
    with tarfile.open(path) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}


RULES = members(NAMED_ARCHIVES["rules"])


def config(base=RULES, **changes):
    return {"config.json": json.dumps(json.loads(base["config.json"]) | changes).encode()}


def weights(state):
    torch.save(state, buffer := io.BytesIO())
    return {"weights.th": buffer.getvalue()}


def with_model(base, **changes):
    return config(base, model=json.loads(base["config.json"])["model"] | changes)
