from surveys.models.respondents import Respondent

__all__ = ["Respondent"]
