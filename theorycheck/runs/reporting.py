"""Writing the reports after a run: `python -m theorycheck.runs.reporting FOLDER` writes one.

Each has a process of its own, so that they are written side by side and Ctrl-C need not wait
for the typesetter.
"""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.runs.files import RESULTS_FILE, read_results
from theorycheck.runs.locks import locked


def write_reports(folders: list[Path], jobs: int) -> None:
    """Write the report for the results in each folder, `jobs` at a time."""
    for start in range(0, len(folders), jobs):
        with ExitStack() as stack:
            writers = {folder: _start(folder, stack) for folder in folders[start : start + jobs]}
            for folder, writer in writers.items():
                _, complaint = writer.communicate()
                if writer.returncode != 0:
                    cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
                    raise InputError(f"cannot write the report in {folder}: {cause}")


def _start(folder: Path, stack: ExitStack) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    writer = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
    stack.callback(writer.kill)
    return writer


def _write_report(folder: Path) -> None:
    from theorycheck.report import write_report

    # Read under the lock: of two runs, the one that writes last then has the latest results.
    with locked(folder, "report"):
        write_report(read_results(folder / RESULTS_FILE), folder)


if __name__ == "__main__":
    try:
        _write_report(Path(sys.argv[1]))
    except InputError as error:
        sys.exit(str(error))
