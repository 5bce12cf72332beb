from surveys.models.consents import Consent, ConsentText
from surveys.models.respondents import Place, Respondent, Response
from surveys.models.saved import SavedSurvey
from surveys.models.state import Barred, SurveyState, Sweep

__all__ = [
    "Barred",
    "Consent",
    "ConsentText",
    "Place",
    "Respondent",
    "Response",
    "SavedSurvey",
    "SurveyState",
    "Sweep",
]
