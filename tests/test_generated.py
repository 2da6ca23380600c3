import subprocess
import sys

import pytest
from support import ROOT

from asmgen.__main__ import all_jobs


@pytest.mark.parametrize("job", all_jobs())
def test_no_generated_file_is_stale(job):
    command = [sys.executable, "-m", "asmgen", "--check", job]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
