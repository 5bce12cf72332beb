"""What `aggregate` returns. Arrays are read-only, and follow the order of the `ids` beside them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from crowdstats.agreement import Agreement, GroupAgreement
from crowdstats.arrays import Bools, Floats, Ints, row_sums, total
from crowdstats.errors import StatsError
from crowdstats.options import Method, Scale
from crowdstats.votes import Votes
from crowdstats.warm import WarmStart

Verdict = Literal["spam", "unclear", "dissenting", "sound"]
Finding = Literal["different", "suggestive", "no evidence", "untestable"]


class _ReadOnly:
    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False


@dataclass(frozen=True, eq=False, repr=False)
class Items(_ReadOnly):
    ids: tuple[Any, ...]
    labels: tuple[Any, ...]  # the likeliest class; on an interval scale, a number
    probabilities: Floats  # items by classes
    confidence: Floats
    entropy: Floats  # 0 to 1
    tied: Bools  # another class is just as likely as the label
    n: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Annotators(_ReadOnly):
    ids: tuple[Any, ...]
    n: Ints
    competence: Floats  # the chance of knowing rather than guessing; by their own group where groups differ
    competence_low: Floats  # a 95% interval
    competence_high: Floats
    mace_competence: Floats  # with one truth for everyone
    spam_probability: Floats
    log_bayes_factor: Floats  # spam against honest; free of the prior, so it can be added up over questions
    flagged: Bools
    trust: Floats  # their weight in soft labels and scores
    kind: tuple[str, ...]  # "random", "constant" or "contrary" if flagged, and otherwise ""
    likeliest_kind: tuple[str, ...]  # the same for everyone, for use when evidence is added up
    verdict: tuple[Verdict, ...]
    compared: Ints  # labels on items that others labelled too, on which the spam evidence rests


@dataclass(frozen=True, eq=False, repr=False)
class Ratings(_ReadOnly):
    """On the scale of the ratings. Labels that are words count as 1, 2, 3 and so on."""

    score: Floats  # for each item
    low: Floats  # a 95% interval
    high: Floats
    bias: Floats  # for each annotator: how far above the crowd they rate
    noise: Floats  # their standard deviation


@dataclass(frozen=True, eq=False, repr=False)
class Groups(_ReadOnly):
    """Without evidence of a difference, each group gets the item's probabilities and nothing is divisive."""

    attribute: str
    names: tuple[Any, ...]
    people: Ints  # in each group
    member: Ints  # each annotator's place in `names`, or -1
    probabilities: Floats  # items by groups by classes
    label_codes: Ints  # items by groups: places in `classes`
    n: Ints  # items by groups
    divisive: Floats  # each item's probability that groups' labels differ
    divisive_share: float
    p_value: float  # against shuffled groups, corrected for the number of attributes
    finding: Finding
    explained: float  # the share of disagreement within items that lies between groups
    lean: Floats  # groups by classes: how much more often than others on the same items it gives the class
    agreement: GroupAgreement

    @property
    def differ(self) -> bool:
        return self.finding in ("different", "suggestive")


@dataclass(frozen=True)
class Attribute:
    name: str
    groups: int
    explained: float
    p_value: float
    p_adjusted: float  # Holm
    finding: Finding


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    method: Method
    used: str  # the model behind the labels, in words
    scale: Scale
    seed: int
    converged: bool
    classes: tuple[Any, ...]
    items: Items
    annotators: Annotators
    spam_rate: float  # the prior behind `spam_probability`, learned from this crowd
    agreement: Agreement
    ratings: Ratings | None  # unless the scale is nominal
    groups: Groups | None
    attributes: tuple[Attribute, ...]  # best first; `groups` is for the first
    notes: tuple[str, ...]
    warm_start: WarmStart
    votes: Votes

    @property
    def labels(self) -> Mapping[Any, Any]:
        return dict(zip(self.items.ids, self.items.labels, strict=True))

    def counts(self, items: slice | None = None) -> Ints:
        """Items by classes: the raw votes."""
        return self.votes.tally(items=items).astype(np.int32)

    def soft_labels(self, items: slice | None = None) -> Floats:
        """Items by classes: the spread of honest opinion, with spam weighted out and disagreement kept."""
        items = items or slice(0, len(self.items.ids))
        return _shares_or(self.votes.tally(self.annotators.trust, items), self.items.probabilities[items])

    def soft_labels_by_group(self, items: slice | None = None) -> Floats:
        """Items by groups by classes. Where a group gave no honest label, the best guess at it stands in."""
        if self.groups is None:
            raise StatsError("There are no groups. Pass groups= to get soft labels for each.")
        votes, items = self.votes, items or slice(0, len(self.items.ids))
        rows, guess = votes.labels_of(items), self.groups.probabilities[items]
        who, (count, groups, classes) = votes.annotator[rows], guess.shape
        # People with no group fall into a spare first column.
        cell = (votes.item[rows] - np.int64(items.start)) * (groups + 1) + self.groups.member[who] + 1
        tally = total(
            cell * classes + votes.label[rows], self.annotators.trust[who], count * (groups + 1) * classes
        )
        fallback = guess if self.groups.differ else self.soft_labels(items)[:, None]
        return _shares_or(tally.reshape(count, groups + 1, classes)[:, 1:].astype(guess.dtype), fallback)

    def table(self, name: Literal["items", "annotators", "groups"]) -> dict[str, list[Any]]:
        """The columns of one of the command's files, ready for `pandas.DataFrame` or `polars.DataFrame`."""
        from crowdstats.tables import whole_table

        return whole_table(self, name)

    def summary(self) -> dict[str, Any]:
        from crowdstats.summary import summary_of

        return summary_of(self)

    def __repr__(self) -> str:
        from crowdstats.summary import describe

        return describe(self)


def _shares_or(tally: Floats, fallback: Floats) -> Floats:
    mass = row_sums(tally)
    return np.where(mass > 1e-9, tally / np.maximum(mass, 1e-9), fallback)
