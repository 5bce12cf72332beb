"""A site under load, and what must stay true of it whatever goes wrong. See faults.py."""

import http.client
import os
import re
import signal
import threading
import time
from collections import Counter
from contextlib import suppress

from django.db import connection
from django.db.models import Count
from django.utils import timezone

from accounts.first_admin import appoint
from assignment.models import Answer, Demand, Enrolment, Revision
from benchmarks.annotators import TARGETS, Annotator
from jobs.models import Job
from projects.models import Project
from tests.support.services import listening, wait_until
from tests.support.site import descendants

PEOPLE, OVERLAP = 8, 3
PAUSE_SECONDS, RESEND_SECONDS = 0.1, 0.25


class Persistent(Annotator):
    """Sends an answer again until it is acknowledged, as the item page does."""

    def __init__(self, port, number):
        super().__init__(port, number)
        self.acknowledged, self.times, self.failures = [], [], Counter()

    def send(self, answer):
        page, errors = self.html, self.errors
        try:
            self.request(self.path, answer, **{"HX-Request": "true"})
            if self.errors == errors:
                return True
            self.failures["503" if "Error 503" in self.html else "other"] += 1
        except (OSError, http.client.HTTPException):
            self.failures["no reply"] += 1
            self.connection.close()
        self.html = page
        return False

    def work_until(self, stop):
        self.connection.close()
        while not stop.is_set():
            item = re.search(r"Item #(\d+)#", self.html)[1]
            target = self.random.choice(TARGETS)
            answer = self.hidden() | {"q.offensive": self.random.randint(1, 5), "q.target": target}
            deadline = time.monotonic() + 120
            while not self.send(answer):
                assert time.monotonic() < deadline, "The site did not come back."
                time.sleep(RESEND_SECONDS)
            self.acknowledged.append((f"p{self.number}", f"i{item}", target))
            self.times.append(time.monotonic())
            time.sleep(PAUSE_SECONDS)


class Rig:
    def __init__(self, site, link, postgres, start_redis, small_disk):
        self.site, self.postgres, self.start_redis, self.small_disk = site, postgres, start_redis, small_disk
        self.load, self.bulk = Project.objects.get(slug="load"), Project.objects.get(slug="bulk")
        self.owner, _ = appoint("owner@example.org")
        self.redis = postgres and start_redis()
        self.start_server()
        self.people = [Persistent(site.port, number) for number in range(PEOPLE)]
        self.link = link

    def start_server(self):
        self.server = self.site.start("serve", "--port", self.site.port, "--processes", 2)
        wait_until(lambda: listening(self.site.port), 120, "the server")

    def close(self):
        self.server.terminate()
        self.server.wait(60)
        if self.redis:
            self.redis.kill()
            self.redis.wait()

    def kill(self, pattern):
        """kill -9 for those of the server's own processes whose command line matches."""
        doomed = [pid for pid, words in descendants(self.server.pid).items() if re.search(pattern, words)]
        assert doomed, pattern
        for pid in doomed:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def acknowledged(self):
        return [answer for person in self.people for answer in person.acknowledged]

    def failures(self):
        return sum((person.failures.copy() for person in self.people), Counter())

    def everyone_answers(self, times=10):
        before = [len(person.times) for person in self.people]
        pairs = list(zip(self.people, before, strict=True))
        wait_until(lambda: all(len(one.times) >= n + times for one, n in pairs), 120, "the annotators")

    def finished(self, job, seconds=600):
        wait_until(lambda: Job.objects.get(pk=job.pk).finished or time.sleep(0.3), seconds, job)
        job.refresh_from_db()
        assert job.status == "done", job.error
        return job

    def under_load(self, fault):
        for person in self.people:
            if not person.html:
                person.join(self.link)
            person.times.clear()
            person.failures.clear()
        stop = threading.Event()
        threads = [threading.Thread(target=person.work_until, args=[stop]) for person in self.people]
        for thread in threads:
            thread.start()
        try:
            self.everyone_answers()
            began = time.monotonic()
            figures = fault(self) or {}
            unfinished = Job.objects.filter(created_at__lte=timezone.now(), finished_at=None)
            wait_until(lambda: not unfinished.exists() or time.sleep(0.3), 600, "the other jobs")
            figures["seconds"] = round(time.monotonic() - began)
            self.everyone_answers()
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        gaps = (b - a for one in self.people for a, b in zip(one.times, one.times[1:], strict=False))
        return figures | {
            "answers": sum(len(person.times) for person in self.people),
            "resent": dict(self.failures()),
            "longest_wait": round(max(gaps) - PAUSE_SECONDS, 1),
            "wrong": {name: count for name, count in self.audit().items() if count},
        }

    def audit(self):
        connection.close()
        answers = Answer.objects.filter(project=self.load)
        rows = answers.values_list("enrolment__external_id", "item__external_id", "values")
        stored = Counter((who, item, values["target"]) for who, item, values in rows)
        sent = Counter(self.acknowledged())
        labels = Counter(answers.values_list("item", flat=True))
        people = Enrolment.objects.filter(project=self.load).annotate(given=Count("answers"))
        taken = labels + Counter(person.held_item_id for person in people)
        queue = Demand.objects.filter(project=self.load).values_list("item", "taken")
        return {
            "lost": (sent - stored).total(),
            "doubled": (stored - sent).total() + Revision.objects.count(),
            "over the overlap": sum(count > OVERLAP for count in labels.values()),
            "miscounted": sum(taken[item] != count for item, count in queue)
            + sum(person.answered != person.given for person in people),
            "unexplained replies": self.failures()["other"],
            "failed jobs": Job.objects.filter(status="failed").exclude(error__contains="A newer job").count(),
        }
