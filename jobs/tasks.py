from datetime import timedelta

from django.utils import timezone

from jobs.models import Job
from jobs.recovery import recover_lost_jobs, redeliver_waiting_jobs
from jobs.registry import periodic

KEEP_ROUTINE_JOBS = timedelta(hours=1)


@periodic(seconds=3)
def recover() -> None:
    recover_lost_jobs()
    redeliver_waiting_jobs()


@periodic(seconds=600)
def forget_routine_jobs() -> None:
    """Refits that nobody asked for would otherwise pile up by the thousand."""
    routine = Job.objects.filter(status=Job.Status.DONE, requested_by=None).exclude(key="")
    routine.filter(finished_at__lt=timezone.now() - KEEP_ROUTINE_JOBS).delete()
