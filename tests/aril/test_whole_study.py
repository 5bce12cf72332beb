"""A study from its file to its results, in real processes and a real browser."""

import re

from tests.support.services import wait_until
from tests.support.tables import read_csv

STUDY = """
annotation_task_name: Summary quality
data_files: [items.csv]
item_properties: {id_key: id, text_key: text}
login: {type: url_direct, url_argument: PROLIFIC_PID}
completion_code: FIN15HED
phases:
  order: [consent, prestudy, annotation]
  consent:
    type: consent
    annotation_schemes:
      - {annotation_type: radio, name: consent, description: "Will you take part?",
         labels: [I agree, I decline], label_requirement: {required_label: I agree}}
  prestudy:
    type: prestudy
    annotation_schemes:
      - {annotation_type: radio, name: reader, description: "How often do you read?", labels: [Daily, Rarely]}
annotation_schemes:
  - {annotation_type: likert, name: quality, description: "How good?", size: 5,
     min_label: Poor, max_label: Fine}
  - {annotation_type: slider, name: sureness, description: "How sure?", min_value: 0, max_value: 100}
automatic_assignment: {on: true, instance_per_annotator: 400, labels_per_instance: 3}
mace: {enabled: true, trigger_every_n: 10, min_annotations_per_item: 3, min_items: 5}
nutmeg: {enabled: true, group_by: [reader]}
"""
IDS = ["007", "7", "NA", "no", "1.0"]


def choose(page, name):
    page.get_by_role("radio", name=name).first.check()


def take_part(page, link, name, reads):
    page.goto(f"{link}?PROLIFIC_PID={name}")
    for answer in ("I agree", reads):
        choose(page, answer)
        page.get_by_role("button", name="Continue").click()
    seen = "nothing"
    for _ in IDS:
        seen = page.locator(".item-text", has_not_text=seen).inner_text()
        page.locator(f'input[name="q.quality"][value="{re.search(r"[1-5]", seen)[0]}"]').check(force=True)
        page.get_by_role("button", name="Save").click()
    page.get_by_text("FIN15HED").wait_for()


def test_a_study_runs_from_its_file_to_its_results(site, new_page, tmp_path):
    (tmp_path / "study.yaml").write_text(STUDY)
    rows = (f"{name},A summary worth {n} <b>stars</b>.\n" for n, name in enumerate(IDS, 1))
    (tmp_path / "items.csv").write_text("id,text\n" + "".join(rows))
    created = site.run("project", "create", tmp_path / "study.yaml", "--slug", "summaries", "--open")
    link = created.stdout.splitlines()[-1].partition("?")[0]

    with site.serving():
        manager = new_page()
        manager.goto(wait_until(lambda: re.search(r"within a day:\s(\S+)", site.log.read_text()))[1])
        manager.get_by_label("Your name").fill("Admin")
        manager.get_by_label("Email").fill("admin@example.org")
        manager.get_by_label("Password").fill("a long test password")
        manager.get_by_label("Institution").fill("Test Institute")
        manager.get_by_role("button", name="Create the account").click()
        manager.get_by_role("link", name="Summary quality").first.click()

        refuser = new_page()
        refuser.goto(f"{link}?PROLIFIC_PID=refuser")
        choose(refuser, "I decline")
        refuser.get_by_role("button", name="Continue").click()

        take_part(new_page(), link, "001", "Daily")
        take_part(new_page(java_script_enabled=False), link, "NA", "Rarely")
        take_part(new_page(), link, "third", "Daily")

        # Nobody asks for a fit or reloads: the worker notices, and the page refreshes itself.
        manager.get_by_text("A summary worth").first.wait_for(timeout=90_000)

    site.run("export", "summaries", "--out", tmp_path / "out")
    labels = read_csv(tmp_path / "out/annotations.csv")
    assert all(row["timestamp"] for row in labels)
    assert sorted((row["item"], row["annotator"], row["scheme"], row["value"]) for row in labels) == sorted(
        (item, who, "quality", str(n)) for n, item in enumerate(IDS, 1) for who in ("001", "NA", "third")
    )
    assert {row["annotator"] for row in read_csv(tmp_path / "out/annotators.csv")} == {"001", "NA", "third"}
