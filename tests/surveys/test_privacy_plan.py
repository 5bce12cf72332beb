from django.apps import apps

from accounts.discovery import modules_named
from surveys import privacy


def test_every_model_has_a_rule_for_erasure():
    privacy.discover()
    ours = {module.__name__.partition(".")[0] for module in modules_named("models")}
    models = {model for model in apps.get_models() if model._meta.app_label in ours}
    assert {"accounts", "surveys", "assignment"} <= ours
    missing = sorted(model._meta.label for model in models - privacy.RULES.keys())
    assert not missing, "Declare what erasure does to these, in their app's erasure.py."


def test_no_model_that_points_at_a_person_is_called_impersonal():
    privacy.discover()
    people = {apps.get_model("assignment.Enrolment"), apps.get_model("surveys.Respondent")}
    for model, rule in privacy.RULES.items():
        if any(field.related_model in people for field in model._meta.concrete_fields):
            assert rule.fate != privacy.Fate.NOT_PERSONAL, model
