from surveys.models.consents import Consent, ConsentText
from surveys.models.respondents import Place, Respondent, Response
from surveys.models.state import SurveyState, Sweep

__all__ = ["Consent", "ConsentText", "Place", "Respondent", "Response", "SurveyState", "Sweep"]
