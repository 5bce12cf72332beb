from django.db import models

from aggregation.models.fits import Fit
from assignment.models import Enrolment
from projects.models import Item


class Result(models.Model):
    """What one fit found about one measure: a question, or one row or option of it."""

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="results")
    key = models.TextField()
    question = models.TextField()
    title = models.TextField()
    kind = models.CharField(max_length=20)
    nature = models.CharField(max_length=20)
    method = models.CharField(max_length=200, blank=True)
    labels = models.JSONField(default=list)
    # Why there are no results yet.
    waiting = models.TextField(blank=True)
    summary = models.JSONField(default=dict)
    # Totals for groups of five people or more.
    groups = models.JSONField(default=dict)
    # Anything from which a person's group could be worked out.
    sensitive = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.key


class Start(models.Model):
    """The state of a measure's models, from which the next fit may start."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="start")
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"start from result {self.pk}"


class ItemResult(models.Model):
    class Status(models.TextChoices):
        SETTLED = "settled", "Settled"
        AMBIGUOUS = "ambiguous", "Ambiguous for everyone"
        DIVIDED = "divided", "Divided between groups"

    result = models.ForeignKey(Result, models.CASCADE, related_name="items", db_index=False)
    # Unconstrained, because every fit writes a row for every item, and rows go with their fit.
    item = models.ForeignKey(Item, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    # The row of the item, where a question's rows come from the item.
    part = models.TextField(blank=True)
    # Its place by falling entropy, by which lists are paged.
    rank = models.IntegerField()

    status = models.CharField(max_length=10, choices=Status)
    label = models.TextField()
    confidence = models.FloatField()
    entropy = models.FloatField()
    n = models.IntegerField()
    # The probability that groups differ on it.
    divisive = models.FloatField(null=True)
    # Lists by label (p, votes, soft), a rating's score and interval, and what the other methods chose.
    detail = models.JSONField()
    # [answers by group, probabilities by group and label]. Sensitive.
    groups = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["result", "item"], name="results_by_item"),
            models.Index(fields=["result", "rank"], name="results_by_entropy"),
            models.Index(fields=["result", "status", "rank"], name="results_by_status"),
            models.Index(fields=["result", "status", "item"], name="results_by_status_and_item"),
        ]

    def __str__(self) -> str:
        return self.label


class Score(models.Model):
    """One of the things that pairs, rankings or best-worst tuples compare."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="scores", db_index=False)
    rank = models.IntegerField()
    name = models.TextField()
    score = models.FloatField()
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    n = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["result", "rank"], name="scores_in_order")]

    def __str__(self) -> str:
        return self.name


class Standing(models.Model):
    """What one fit found about one annotator, over all the questions."""

    class Verdict(models.TextChoices):
        SPAM = "spam"
        UNCLEAR = "unclear"
        DISSENTING = "dissenting"
        SOUND = "sound"

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="standings", db_index=False)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="standings")
    # Its place by rising competence.
    rank = models.IntegerField()
    n = models.IntegerField()
    competence = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    # By MACE alone, which knows nothing of groups or scales.
    plain_competence = models.FloatField()
    spam_probability = models.FloatField()
    # The log Bayes factor for "not reading the items" against "reading them".
    evidence = models.FloatField()
    verdict = models.CharField(max_length=12, choices=Verdict)
    # The likeliest kind of spam: random, constant or contrary.
    kind = models.CharField(max_length=12)
    # The same figures for each question, by its name.
    questions = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["fit", "rank"], name="standings_in_order")]

    def __str__(self) -> str:
        return f"competence {self.competence:.2f}"
