from studio.models import Tally
from surveys.privacy import Fate, declare

declare(Fate.NOT_PERSONAL, Tally, why="Totals of a whole project.")
