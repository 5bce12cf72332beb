"""Agreement on stretches of text."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class SpanConsensus:
    votes: Counter[Any]  # how many people marked each span
    kept: list[Any]  # the spans that more than half of them marked
    # The F1 between two of them, pooled over all pairs: twice the matches, out of the spans in the pairs.
    matches: int
    compared: int

    @property
    def f1(self) -> float:
        return self.matches / self.compared if self.compared else 1.0


def span_consensus(markings: Sequence[Set[Hashable]]) -> SpanConsensus:
    """Each marking is one person's spans in one text. Spans match only if they are equal."""
    votes: Counter[Any] = Counter(span for marking in markings for span in marking)
    kept = sorted(span for span, count in votes.items() if 2 * count > len(markings))
    matches = sum(count * (count - 1) for count in votes.values())
    return SpanConsensus(votes, kept, matches, votes.total() * (len(markings) - 1))
