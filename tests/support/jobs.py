from jobs.models import Job
from jobs.registry import CHORES, discover
from jobs.running import run_job


def run_jobs():
    """Run every waiting job here, and those that they queue. Returns them, finished."""
    ran = []
    while job := Job.objects.filter(status=Job.Status.QUEUED).exclude(pk__in=ran).order_by("pk").first():
        run_job(job.pk)
        ran.append(job.pk)
    return list(Job.objects.filter(pk__in=ran).order_by("pk"))


def run_chores():
    """What the worker's clock would do, now."""
    discover()
    for routine, _ in CHORES.values():
        routine()
