from django.db import models

from accounts.models import Institution, User


class SavedSurvey(models.Model):
    """Consent and survey pages that an institution keeps for its other studies. Studies take copies."""

    institution = models.ForeignKey(Institution, models.CASCADE, related_name="saved_surveys", db_index=False)
    name = models.CharField(max_length=200)
    pages = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["institution", "name"], name="one_saved_survey_a_name")
        ]

    def __str__(self) -> str:
        return self.name
