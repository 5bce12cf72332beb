from crowdstats.arrays import row_sums
from crowdstats.methods.em import Fit
from crowdstats.votes import Votes


def fit_majority(votes: Votes) -> Fit:
    """Each class's share of the votes, so a tie stays a tie."""
    table = votes.tally()
    table /= row_sums(table)
    return Fit(votes.clamp(table))
