"""What a fit leaves behind, so that the next one on similar data needs few rounds."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from crowdstats.arrays import Floats, Ints
from crowdstats.votes import Votes

# Past this much change since the last cold fit, start afresh: an early mistake must not last for ever.
MOST_DRIFT = 1.25


@dataclass(frozen=True, eq=False, repr=False)
class WarmStart:
    annotators: tuple[str, ...]
    setting: str  # the classes and the seed
    per_annotator: Ints
    cold_size: int
    states: Mapping[str, Floats]

    def to_bytes(self) -> bytes:
        header = json.dumps([self.annotators, self.setting, self.per_annotator.tolist(), self.cold_size])
        arrays = {name: state.astype(np.float32) for name, state in self.states.items()}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "WarmStart":
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        annotators, setting, counts, cold_size = json.loads(arrays.pop("header").tobytes())
        return cls(tuple(annotators), setting, np.array(counts), cold_size, arrays)


@dataclass
class Memory:
    """Hands each model its last state, fitted to today's annotators, and collects the new one."""

    votes: Votes
    previous: WarmStart | None = None
    seed: int = 0
    states: dict[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.setting = repr([self.seed, *map(str, self.votes.classes)])
        last = self.previous
        if last and not (
            last.setting == self.setting and 1 / MOST_DRIFT <= len(self.votes) / last.cold_size <= MOST_DRIFT
        ):
            self.previous = None

    def has(self, name: str) -> bool:
        return self.previous is not None and name in self.previous.states

    def shared(self, name: str, cold: Floats) -> Floats:
        """A state that belongs to no annotator."""
        last = self.previous.states.get(name) if self.previous else None
        return cold if last is None or last.shape != cold.shape else last.astype(cold.dtype)

    def personal(self, name: str, cold: Floats) -> Floats:
        """Expected counts with a row for each annotator. Newcomers keep their row of `cold`."""
        if self.previous is None or name not in self.previous.states:
            return cold
        places = {annotator: place for place, annotator in enumerate(self.previous.annotators)}
        old = np.array([places.get(str(annotator), -1) for annotator in self.votes.annotators])
        stayed = np.flatnonzero(old >= 0)
        growth = self.votes.per_annotator[stayed] / self.previous.per_annotator[old[stayed]]
        state = cold.copy()
        state[stayed] = (self.previous.states[name][old[stayed]].T * growth).T
        return state

    def freeze(self) -> WarmStart:
        votes = self.votes
        cold_size = self.previous.cold_size if self.previous else len(votes)
        ids = tuple(map(str, votes.annotators))
        return WarmStart(ids, self.setting, votes.per_annotator, cold_size, self.states)
