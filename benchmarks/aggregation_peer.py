"""crowd-kit's side of `aggregation_speed`. It runs in its own environment and imports nothing of Aril's.

    python aggregation_peer.py mace|dawid-skene LABELS.csv OUT.csv

It is the script that a crowd-kit user would write. It prints the CPU seconds of the fit alone.
"""

import sys
import time

import pandas as pd
from crowdkit.aggregation import MACE, DawidSkene

method, source, target = sys.argv[1:]
frame = pd.read_csv(source, dtype=str)
start = time.process_time()
labels = {"mace": MACE, "dawid-skene": DawidSkene}[method]().fit_predict(frame)
print(time.process_time() - start)
labels.to_csv(target)
