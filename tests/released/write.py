"""Writes a release's data folder, on the fictional sample, as `kill -9` leaves it.

mkdir /tmp/release && git archive COMMIT | tar x -C /tmp/release
PYTHONPATH=/tmp/release .venv/bin/python tests/released/write.py tests/released/COMMIT
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from clinagent import ClinAgent, Settings
from clinagent.sample import trials
from tests.fakes.model import FakeModel, calls, hang
from tests.fakes.pubmed import FakePubMed
from tests.fakes.registry import FakeRegistry
from tests.fakes.slack import bot_process
from tests.fakes.slack_server import FakeSlack, wait_for
from tests.fakes.watching import told


def main(out):
    *served, imported = trials.studies()
    with (
        tempfile.TemporaryDirectory() as scratch,
        FakeRegistry(served) as registry,
        FakePubMed([]) as pubmed,
        FakeModel() as model,
        FakeSlack() as slack,
    ):
        os.chdir(scratch)
        os.environ.update(model.environment(), CLINAGENT_DATA_DIR="data")
        os.environ.update(CLINAGENT_CTGOV_URL=registry.url, CLINAGENT_PUBMED_URL=pubmed.url)
        Path("trial.json").write_text(json.dumps(imported))
        subprocess.run([sys.executable, "-m", "clinagent", "import", "trial.json"], check=True)
        with ClinAgent(Settings.load(model="none")) as agent:
            answer = agent.ask("fictagliflozin trials", "api", question_id="q1", asker="ada")
        with bot_process(slack):
            threads = _use(slack, model)
        state = {"messages": _messages(slack), **threads, "answer": answer.model_dump(mode="json")}
        out.mkdir(exist_ok=True)
        (out / "state.json").write_text(json.dumps(state | {"markdown": answer.markdown}) + "\n")
        with tarfile.open(out / "data.tar.gz", "w:gz") as archive:
            archive.add("data", arcname=".")


def _use(slack, model):
    read = calls(("search_trials", {"nct_ids": ["NCT99000001"]}))
    model.script(read, "FABLE-HF enrolled 4,000 people [NCT99000001].", hang())
    root = slack.mention("How large was NCT99000001?")
    slack.click(slack.replies_to(root)[0], "👍")
    told(slack, "watch NCT99000008")

    before = len(slack.calls)
    slack.weather = lambda method, _: "outage" if method.startswith("chat.") else None
    unposted = slack.mention("NCT99000002")
    wait_for(lambda: "chat.postMessage" in dict(slack.calls[before:]), "a try at posting")
    slack.mention("NCT99000003", thread=unposted)

    waiting = slack.mention("Who sponsors NCT99000004?")
    wait_for(lambda: len(model.requests) == 3, "the model to be asked")
    return {"root": root.ts, "unposted": unposted.ts, "waiting": waiting.ts}


def _messages(slack):
    posted = {post.ts: post.content | {"ts": post.ts, "bot_id": "B0BOT"} for post in slack.posts}
    return {event["ts"]: event for event in slack.channels.said} | posted


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
