import getpass
import socket
import sys
from pathlib import Path

import pytest

from theorycheck.runs.anonymity import anonymous_data, anonymous_message, without_paths


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('File "/home/ada/my paper/lemmas/a.py", line 3', 'File "lemmas/a.py", line 3'),
        ("cannot open /home/ada/my paper/a.txt: gone", "cannot open a.txt: gone"),
        ("No such file: '/home/ada/other place/b.npy'", "No such file: '.../b.npy'"),
        ("No such file: '/lustre7/ada/b.npy'", "No such file: '.../b.npy'"),
        ("see /Users/ada/x/y.txt, then", "see .../y.txt, then"),
        ("no folder /home/ada", "no folder ~"),
        (r"C:\Users\ada\x.py failed", ".../x.py failed"),
        (r"'\\server\share\x.py'", "'.../x.py'"),
    ],
)
def test_paths_become_relative(text, expected):
    assert anonymous_message(text, [Path("/home/ada/my paper")]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "29/50",
        "[2.77 +/- 4e-20]",
        "|x| /n/2 and a / b and (a)/b/c",
        r"\begin{aligned} a \\b\le c \\\frac{1}{2} \end{aligned}",
        r"f:\mathcal{S}\to\mathbb{R}, P:\Omega \to [0,1]",
        'text.split("/")',
        "x // 2, y /= 3, (x - mean) /var",
        "https://example.org/home/page",
    ],
)
def test_mathematics_and_code_are_left_alone(text):
    assert without_paths(text) == text


def test_messages_lose_the_user_and_the_host(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    monkeypatch.setattr(socket, "gethostname", lambda: "engine.example.org")
    message = "ada@engine.example.org, ada_data on ENGINE: adagrad <f at 0x7f01>"
    assert anonymous_message(message) == "<user>@<host>, <user>_data on <host>: adagrad <f>"

    result = {"name": "ada", "verdict": "error", "reason": "ada", "traceback": "ada"}
    assert anonymous_data([result]) == [result | {"reason": "<user>", "traceback": "<user>"}]


def test_no_stored_file_names_the_machine(desk):
    desk.environment |= {"LOGNAME": "lovelace"}
    desk.write("""
        import getpass, socket

        @paper.claim("Lemma 1")
        @tc.forall(x=tc.Real(0, 1))
        def opens(x):
            np.loadtxt(Path(__file__).with_name("missing.txt"))

        @paper.claim("Lemma 2")
        def tells():
            raise RuntimeError(f"{getpass.getuser()} {socket.gethostname()} {os.getcwd()}")

        @paper.claim("Lemma 3")
        def aborts():
            print(__file__, getpass.getuser(), file=sys.stderr)
            os.abort()

        @paper.claim("Lemma 4")
        def fine():
            return tc.le(0, 1)

        @paper.study("Theorem 1")
        def study(effort):
            open(Path(sys.prefix, "missing.txt"))
    """)
    assert desk.check(paper=desk.folder / "notes.py", jobs=2)[0] == 3
    assert "notes.py" in desk.claims()["opens"]["traceback"]

    files = [file for file in (desk.folder / "reports").rglob("*") if file.is_file()]
    stored = "".join(file.read_text() for file in files)
    private = ["lovelace", str(desk.folder), desk.folder.name, sys.prefix, sys.base_prefix]
    assert [name for name in private if name in stored] == []
    assert "<user> <host>" in stored or socket.gethostname() == "localhost"
