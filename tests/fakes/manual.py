"""Running a shell block of the manual, as its reader would."""

import os
import re
import subprocess

from tests.fakes.slack import REPOSITORY


def run(word, **variables):
    """Run the one block that holds this word, in the checkout."""
    pages = "".join(page.read_text() for page in REPOSITORY.glob("docs/*.md"))
    (block,) = (each for each in re.findall(r"(?ms)^```sh\n(.*?)^```", pages) if word in each)
    options = {"cwd": REPOSITORY, "env": os.environ | variables, "text": True}
    ran = subprocess.run(["sh", "-ec", block], capture_output=True, **options)
    assert ran.returncode == 0, ran.stderr
