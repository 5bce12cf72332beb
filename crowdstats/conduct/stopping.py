"""When the evidence of spam is strong enough to act on without a person looking.

A fixed significance level would catch every honest person in the end, because we look again after each fit.
A Bayes factor is different: by Ville's inequality, the chance that an honest person's ever reaches K is at
most 1 / K, however often we look. 50 would give 2% if the model of honest people were exact. It is learned
from the same crowd, so the bar is set well above that.
"""

import math

LOG_BAYES_FACTOR = math.log(2000)
FEWEST_LABELS = 20


def is_overwhelming(log_bayes_factor: float, labels: int) -> bool:
    return labels >= FEWEST_LABELS and log_bayes_factor >= LOG_BAYES_FACTOR
