"""What erasure does to the survey's own models, and to those of the packages below it."""

from accounts import models as accounts
from jobs.models import Chore, Job
from projects.models import Definition, Item, Project, ProjectMember
from surveys import models as own
from surveys.privacy import Erasure, Fate, declare, eraser

declare(
    Fate.ERASED, own.Response, own.Place, why="They hold survey answers, or follow from them.", rewrite=True
)
declare(Fate.ANONYMISED, own.Respondent, why="The group is cleared, and nothing else is there.", rewrite=True)
declare(
    Fate.ANONYMISED, own.Consent, why="The text and the day stay, as proof. Its answers go.", rewrite=True
)
declare(Fate.ANONYMISED, own.Barred, why="A keyed hash of an id, linked to nothing that the person gave.")
declare(Fate.NOT_PERSONAL, own.ConsentText, own.SavedSurvey, why="The study's own words.")
declare(Fate.NOT_PERSONAL, own.SurveyState, own.Sweep, Chore, why="Counts, times and row numbers.")

declare(Fate.NOT_PERSONAL, Project, Definition, Item, why="The study itself.")
declare(Fate.ANONYMISED, Job, why="A finished job's message may quote a file, so it is cleared.")
declare(Fate.ANONYMISED, accounts.AuditEvent, why="It names an annotator only by the enrolment's row number.")
declare(
    Fate.NOT_PERSONAL,
    accounts.User,
    accounts.Institution,
    accounts.Membership,
    accounts.Invitation,
    accounts.ApiToken,
    ProjectMember,
    why="Accounts belong to the site. Withdrawal cuts the link from an enrolment to its account.",
)
declare(
    Fate.NOT_PERSONAL, accounts.CacheEntry, accounts.RequestCount, why="Short-lived counts for rate limits."
)


@eraser
def clear_job_messages(erasure: Erasure) -> None:
    finished = Job.objects.filter(project=erasure.project, finished_at__isnull=False)
    finished.exclude(error="").update(error="The message was cleared when personal data was erased.")
    finished.exclude(result__isnull=True, note="").update(result=None, note="")
