"""What erasure does to the survey's own models."""

from surveys.models import Consent, ConsentText, Place, Respondent, Response, SurveyState, Sweep
from surveys.privacy import Fate, declare

declare(Fate.ERASED, Response, Place, why="They hold survey answers, or follow from them.", rewrite=True)
declare(
    Fate.ANONYMISED, Respondent, why="The group is cleared, and nothing else says anything.", rewrite=True
)
declare(Fate.ANONYMISED, Consent, why="The text and the day stay, as proof. Its answers go.", rewrite=True)
declare(Fate.NOT_PERSONAL, ConsentText, SurveyState, Sweep, why="The study's words, counts and row numbers.")
