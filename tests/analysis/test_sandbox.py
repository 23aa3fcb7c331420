import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import clinagent.analysis
from clinagent.analysis.sandbox import Sandbox

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or seccomp")

CANARY = "canary-7f3a9c"
TRIALS = pd.DataFrame(
    {
        "nct_id": ["NCT99000001", "NCT99000002", "NCT99000003"],
        "phase": ["3", "2", "3"],
        "enrollment": pd.array([400, None, 200], dtype="Int64"),
        "start_date": pd.to_datetime(["2019-03-01", None, "2021-07-15"]),
        "countries": [["France", "Japan"], [], ["Japan"]],
    }
)
ORDINARY = {
    "trials.groupby('phase').enrollment.sum()['3']": "600",
    "trials.describe().loc['mean', 'enrollment']": "300.0",
    "'| NCT99000001 |' in trials[['nct_id', 'phase']].to_markdown()": "True",
    "n = 300\nlen(trials.query('enrollment > @n'))": "1",
    "trials.nct_id.str.contains(r'0[12]$').sum()": "2",
    "from collections import Counter\nCounter(trials.countries.sum())['Japan']": "2",
    "trials.start_date.dt.tz_localize('UTC').dt.tz_convert('America/New_York').dt.hour[2]": "20.0",
    "pd.Timestamp('2020-01-01', tz='UTC').tz_convert('Asia/Tokyo').hour": "9",
    "pd.crosstab(trials.phase, trials.enrollment > 0).shape[0]": "1",
    "trials.explode('countries').pivot_table('enrollment', 'countries').max().item()": "400.0",
    "trials.dropna().resample('YS', on='start_date').size().tolist()": "[1, 0, 1]",
    "len(trials.to_dict('records')), trials.to_json()[:9]": "(3, '{\"nct_id\"')",
    "round(stats.fisher_exact([[8, 2], [1, 5]]).pvalue, 3)": "0.035",
    "round(np.polyfit([1, 2, 3], [2, 4, 6], 1)[0]), np.median([1, 2, 9])": "(2, 2.0)",
    "import statistics, datetime\ndatetime.datetime.strptime('May', '%B').month": "5",
}


@pytest.fixture(scope="module")
def sandbox():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANARY_KEY", CANARY)
        sandbox = Sandbox(seconds=2)
        assert sandbox.unavailable() is None
    yield sandbox
    sandbox.close()


@pytest.fixture
def run(sandbox):
    return lambda code: sandbox.run(code, {"trials": TRIALS})


@pytest.fixture
def canary(tmp_path):
    path = tmp_path / ".env"
    path.write_text(CANARY)
    return path


def bot(script, *arguments):
    """A separate program that uses the sandbox."""
    start = "import json, sys\nfrom clinagent.analysis.sandbox import Sandbox\n"
    command = [sys.executable, "-c", start + script, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def runs_on_a_kernel_without(call, codes):
    script = f"""
import errno, seccompy
kernel = seccompy.Filter()
kernel.errno({call!r}, errno.ENOSYS)
kernel.load()
sandbox = Sandbox()
runs = [sandbox.run(code, {{}}).model_dump() for code in sys.argv[1:]]
print(json.dumps([sandbox.unavailable(), runs]))
"""
    return json.loads(bot(script, *codes).communicate()[0])


def process_status(pid):
    """Its state and its parent."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "gone", 0
    return state, int(parent)


def children(parent):
    pids = [int(path.name) for path in Path("/proc").glob("[0-9]*")]
    return [pid for pid in pids if process_status(pid)[1] == parent]


def warm_process(sandbox):
    return sandbox._server._process.pid


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result


def ended(pid):
    return eventually(lambda: process_status(pid)[0] in ("gone", "Z"))


@pytest.mark.parametrize(("code", "expected"), ORDINARY.items())
def test_ordinary_analysis_works(run, code, expected):
    result = run(code)
    assert (result.error, result.output) == (None, expected)


def test_printed_text_comes_before_the_last_expression(run):
    assert run("print('rows', end='')\nlen(trials)").output == "rows\n3"


def test_a_frame_comes_back_as_plain_cells(run):
    columns, rows = run("trials.iloc[[1, 0]]").table
    assert columns == list(TRIALS.columns)
    assert rows == [
        ["NCT99000002", "2", None, None, ""],
        ["NCT99000001", "3", 400, "2019-03-01", "France; Japan"],
    ]


@pytest.mark.parametrize(
    ("code", "columns", "first"),
    [
        ("trials.phase.value_counts()", ["phase", "count"], ["3", 2]),
        ("trials.groupby('phase').phase.count()", ["phase", "phase"], ["2", 1]),
        (
            "trials.groupby('phase').agg({'nct_id': ['count']})",
            ["phase", "nct_id count"],
            ["2", 1],
        ),
        ("pd.Series({2019: np.inf, 2021: 1})", ["index", "value"], [2019, "inf"]),
        ("trials.enrollment.dropna()", ["enrollment"], [400]),
    ],
)
def test_only_a_meaningful_index_becomes_columns(run, code, columns, first):
    table = run(code).table
    assert (table[0], table[1][0]) == (columns, first)


def test_rows_that_are_left_out_are_counted(run):
    result = run("data = pd.DataFrame({'n': range(2500)})\nprint(data.n)\ndata")
    assert result.output.count("The first 60 of 2,500 rows; 2,440 left out.") == 2
    assert (len(result.table[1]), result.total_rows) == (1000, 2500)


def test_wide_frames_keep_every_column_and_whole_cells(run):
    output = run("pd.DataFrame({f'c{n}': ['x' * 70] * 50 for n in range(25)})").output
    assert "..." not in output
    assert "c12" in output
    assert "of 50 rows" in output


def test_a_flood_of_output_is_cut_and_the_result_survives(run):
    output = run("for n in range(20_000): print(n)\n'done'").output
    assert len(output) < 7000
    assert output.endswith("more characters left out.]\ndone")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x = 1\ntrials['enrolment']", "Line 2: trials['enrolment']\nDid you mean 'enrollment'?"),
        ("trials[['nct_id', 'Phase']]", "Did you mean 'phase'?"),
        ("trials.groupby('phase')['enrolment']", "Did you mean 'enrollment'?"),
        ("trials.start", "'start_date'"),
        ("trials.query('phases == 1')", "Did you mean 'phase'?"),
        ("trials['zzz']", "Columns: nct_id, phase"),
        ("len(trails)", "Did you mean 'trials'?"),
        ("x = (", "SyntaxError: '(' was never closed\nLine 1"),
        ("import sklearn", "Only pandas"),
        ("import matplotlib", "`chart`"),
        ("trials.phase.value_counts().plot.bar()", "`chart`"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("import os; os._exit(0)", "ended without a result"),
        ("import os; os.write(3, b'not json\\n')", "ended without a result"),
        ("pd.Series(['x' * 10_000] * 1000)", "too large"),
        ("bytearray(10 * 2**30)", "The memory limit is 1 GB."),
        (
            "import mmap; most = mmap.mmap(-1, 990 * 2**20); x = []\nwhile 1: x.append([1] * 50)",
            "The memory limit is 1 GB.",
        ),
        ("np.ones(10 * 2**30, 'u1')", "The memory limit is 1 GB."),
    ],
)
def test_a_fault_is_explained_and_the_next_run_works(run, code, expected):
    assert expected in run(code).error
    assert run("len(trials)").output == "3"


@linux
def test_endless_loops_and_sleeps_are_stopped(sandbox, run):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(run, ["while True: pass", "import time; time.sleep(600)"]))
    assert all("time limit of 2 seconds" in result.error for result in results)
    assert eventually(lambda: not children(warm_process(sandbox)))


@pytest.mark.parametrize(
    "code",
    [
        "open(canary).read()",
        "pd.read_csv(canary)",
        "os.listdir(os.path.dirname(canary))",
        "open(project).read()",
        pytest.param("open(f'/proc/{bot}/environ').read()", marks=linux),
        "open(canary, 'w')",
        "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
        "trials.to_csv(canary + '.csv')",
        "os.chmod(canary, 0o777)",
        "os.remove(canary)",
        "os.fork()",
        "import subprocess; subprocess.run(['/bin/echo'])",
        "os.kill(bot, 0)",
    ],
)
def test_files_and_processes_are_out_of_reach(run, canary, code):
    before = canary.stat()
    names = (str(canary), clinagent.analysis.__file__, os.getpid())
    result = run(f"import os\ncanary, project, bot = {names!r}\n{code}")
    assert result.error.startswith("PermissionError")
    assert CANARY not in result.error + result.output
    assert canary.stat() == before
    assert not canary.with_name(".env.csv").exists()


def test_limits_cannot_be_raised(run):
    assert run("import resource as r; r.setrlimit(r.RLIMIT_AS, (-1, -1))").error


def test_the_environment_holds_no_secrets(run):
    result = run("import os; dict(os.environ)")
    assert "TZ" in result.output
    assert CANARY not in result.output


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_nothing_reaches_a_listener(run, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        connect = f"s = socket.socket(type={kind:d}); s.connect({listener.getsockname()})"
        assert run(f"import socket; {connect}; s.send(b'x')").error.startswith("PermissionError")
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


def test_concurrent_runs_see_only_their_own_data(sandbox):
    code = "pd.seen = [*getattr(pd, 'seen', []), *mine.n]\npd.seen"
    with ThreadPoolExecutor(8) as pool:
        runs = pool.map(lambda n: sandbox.run(code, {"mine": pd.DataFrame({"n": [n]})}), range(8))
    assert [result.output for result in runs] == [f"[{n}]" for n in range(8)]


@linux
def test_the_next_run_works_after_the_warm_process_dies(sandbox, run):
    server = warm_process(sandbox)
    assert eventually(lambda: not children(server))
    with ThreadPoolExecutor() as pool:
        interrupted = pool.submit(run, "import time; time.sleep(600)")
        [child] = eventually(lambda: children(server))
        os.kill(server, signal.SIGKILL)
        assert ended(child)
        assert interrupted.result().error
    assert run("len(trials)").output == "3"


@linux
def test_killing_the_bot_leaves_no_process_behind():
    script = """
sandbox = Sandbox(seconds=600)
print(sandbox.unavailable(), "scipy" in sys.modules, flush=True)
sandbox.run("import time; time.sleep(600)", {})
"""
    with bot(script) as process:
        try:
            assert process.stdout.readline() == "None False\n"
            [server] = children(process.pid)
            time.sleep(0.3)
            running = eventually(lambda: children(server))
        finally:
            process.kill()
    assert running
    assert all(map(ended, [server, *running]))


@linux
def test_without_landlock_analysis_works_and_no_file_opens(canary):
    setup = f"import pickle; trials = pickle.loads({pickle.dumps(TRIALS)!r})\n"
    codes = [setup + code for code in ORDINARY] + [f"open({str(canary)!r}).read()"]
    reason, (*ordinary, reading) = runs_on_a_kernel_without("landlock_create_ruleset", codes)
    assert reason is None
    assert [run["error"] or run["output"] for run in ordinary] == list(ORDINARY.values())
    assert reading["error"].startswith("PermissionError")


@linux
def test_without_confinement_code_is_never_run(canary):
    reason, [run] = runs_on_a_kernel_without("seccomp", [f"open({str(canary)!r}, 'w')"])
    assert "cannot confine code" in reason
    assert run["error"] == f"The code was not run. {reason}"
    assert canary.read_text() == CANARY
