"""Erasing survey answers: one person's, or everyone's."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from jobs.models import Job
from projects import audit
from projects.models import Project
from surveys import batches, privacy, state
from surveys.models import Consent, Place, Respondent, Response, Sweep
from surveys.privacy import Erasure
from surveys.scrubbing import scrub

SCRUB_EVERY = timedelta(hours=1)


def forget_answers(project: Project, respondent_id: int) -> None:
    """Call in a transaction."""
    locked = state.lock(project)
    responses = Response.objects.filter(respondent_id=respondent_id)
    batches.take_back(project, responses.only("batch"))
    responses.delete()
    Place.objects.filter(respondent_id=respondent_id).delete()
    Respondent.objects.filter(pk=respondent_id).update(group="", resume_stage="", erased=True)
    locked.revision += 1
    locked.save(update_fields=["revision"])


@transaction.atomic
def erase_all_answers(project: Project, *, by: User | None) -> None:
    """Labels and the record of consent stay."""
    locked = state.lock(project)
    Response.objects.filter(project=project).delete()
    Place.objects.filter(project=project).delete()
    project.respondents.exclude(group="").update(group="")
    Consent.objects.filter(respondent__project=project).update(answers={})
    locked.revision += 1
    locked.erased_at = timezone.now()
    locked.save()
    audit.record("survey_answers.erased", project, by=by)
    follow_through(Erasure(project))


def run_erasers(erasure: Erasure) -> None:
    privacy.discover()
    for erase in privacy.ERASERS:
        erase(erasure)


def follow_through(erasure: Erasure) -> None:
    """Remove what other apps made from the erased data, and leave the rest to `sweep`."""
    jobs = Job.objects.filter(project=erasure.project)
    # Waiting jobs are held back until the commit, so that none starts from what is being erased.
    list(jobs.filter(status=Job.Status.QUEUED).select_for_update(no_key=True).values_list("pk"))
    running = jobs.filter(status=Job.Status.RUNNING)
    Sweep.objects.create(
        project=erasure.project,
        enrolment_id=erasure.enrolment_id,
        labels_removed=erasure.labels_removed,
        waits_for=list(running.values_list("pk", flat=True)),
    )
    run_erasers(erasure)


def scrub_soon() -> None:
    """For routine erasures, such as screening's: a busy study then shares one scrub between many."""
    if not Sweep.objects.filter(project=None, due_at__gt=timezone.now() + SCRUB_EVERY / 10).exists():
        Sweep.objects.create(due_at=timezone.now() + SCRUB_EVERY)


def sweep() -> None:
    """Finish earlier erasures. Call it outside a transaction. What cannot be done yet waits."""
    ready = []
    for pending in Sweep.objects.filter(due_at__lte=timezone.now()).select_related("project"):
        if Job.objects.filter(pk__in=pending.waits_for, status=Job.Status.RUNNING).exists():
            continue
        if pending.waits_for and pending.project:
            with transaction.atomic():
                run_erasers(Erasure(pending.project, pending.enrolment_id, pending.labels_removed))
                Sweep.objects.filter(pk=pending.pk).update(waits_for=[])
        ready.append(pending.pk)
    if ready and scrub():
        Sweep.objects.filter(pk__in=ready).delete()
