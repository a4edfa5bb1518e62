"""Whether a translation should be trusted, judged by the log-probabilities of its tokens."""

import math
from collections.abc import Sequence

LEAST_SUPPORT = -0.345
"""Chosen on tests/model/sentences-tuning.tsv, for the shipped weights."""
DOUBTFUL_PROBABILITY = 0.3
_FREE_TOKENS = 4
"""Counted as certain, since one synonym would otherwise sink a short phrase."""


def support(log_probabilities: Sequence[float]) -> float:
    """Roughly their mean, so at most 0."""
    return sum(log_probabilities) / (len(log_probabilities) + _FREE_TOKENS)


def doubtful_tokens(log_probabilities: Sequence[float]) -> tuple[int, ...]:
    """The positions of the unlikely tokens, or else of the least likely one."""
    limit = max(math.log(DOUBTFUL_PROBABILITY), min(log_probabilities, default=0))
    return tuple(position for position, each in enumerate(log_probabilities) if each <= limit)
