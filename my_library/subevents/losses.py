"""The terms of Eq. 3 for one document. Each is summed over the members of an ensemble."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from my_library.subevents.documents import COREF, PARENT_CHILD, RELATIONS
from my_library.subevents.reader import Gold
from my_library.subevents.scorers import PairScores

TYPICAL_EVENTS = 30


def relation_loss(scores: PairScores, gold: Gold) -> Tensor:
    """The mean cross-entropy over pairs and passes. Without subevents, of coreference alone."""
    size = len(gold.relations)
    # Shape: (num_passes * num_members, 4, num_events, num_events), where a softmax is fast
    found = torch.cat([each.movedim(-1, 1) for each in scores.relations]).log_softmax(dim=1)
    targets = gold.taught if gold.taught is not None else one_hot(gold.relations, len(RELATIONS))
    targets = targets.to(found).movedim(-1, 0)
    if "subevents" in gold.ignored:
        others = found[:, [at for at in range(len(RELATIONS)) if at != COREF]].logsumexp(dim=1)
        found = torch.stack([found[:, COREF], others], dim=1)
        targets = torch.stack([targets[COREF], 1 - targets[COREF]])
    total = -(found * targets.triu(1)).sum()
    return total / (len(scores.relations) * size * (size - 1) / 2)


def ranking_loss(parents: Tensor, antecedents: Tensor, gold: Gold) -> Tensor:
    """Any mention of the direct parent is right, and any earlier mention of the same event."""
    relations = gold.relations.to(parents.device)
    above = (relations == PARENT_CHILD).float()
    loss = _choice_loss(antecedents, (relations == COREF).triu(1))
    if "subevents" not in gold.ignored:
        loss = loss + _choice_loss(parents, (above > 0) & (above @ above == 0))
    return loss / TYPICAL_EVENTS


def _choice_loss(choices: Tensor, is_right: Tensor) -> Tensor:
    is_right = torch.cat([is_right, ~is_right.any(dim=0, keepdim=True)])
    return -choices.masked_fill(~is_right, -1e4).logsumexp(dim=1).sum()


def segment_loss(scores: PairScores, gold: Gold, neighbour_share: float) -> Tensor:
    """Boundaries are read off neighbouring events alone, so those may get a share of their own."""
    logits, size = scores.same_segment, len(gold.relations)
    losses = binary_cross_entropy_with_logits(
        logits, gold.same_segment.to(logits).expand_as(logits), reduction="none"
    ).sum(dim=0)
    of_all = losses.triu(1).sum() / (size * (size - 1) / 2)
    return torch.lerp(of_all, losses.diagonal(1).mean(), neighbour_share)
