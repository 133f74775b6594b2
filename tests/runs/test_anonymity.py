"""Reviews are blind, and what an author wrote is never changed."""

import getpass
import socket
import sys

import pytest

from theorycheck.anonymity import in_full, storable, summary


@pytest.mark.parametrize(
    "message",
    [
        "cannot open /home/ada/OneDrive - Some University/c.txt: gone",
        "OneDrive - Some University/c.txt not found",
        r"C:\Users\ada\Some University\x.py failed",
        r"'\\Some University\share'",
    ],
)
def test_a_message_that_may_hold_a_path_is_shown_and_not_stored(message):
    assert "Some" not in summary(ValueError(message)) and "ValueError" in summary(
        ValueError(message)
    )
    assert message in in_full(ValueError(message))


def test_of_a_file_only_its_name_is_stored():
    error = FileNotFoundError(2, "No such file", "/home/ada/Some University/c.txt")
    assert summary(error) == "FileNotFoundError: No such file: c.txt"
    error.filename = "/home/ada.lovelace"
    assert summary(error) == "FileNotFoundError: No such file"


@pytest.mark.parametrize("text", ["a row sums to 29/50", "unsupported types for /: 'str'", "a / b"])
def test_arithmetic_is_no_path(text):
    assert storable(text) == text


def test_messages_lose_the_user_and_the_host(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    monkeypatch.setattr(socket, "gethostname", lambda: "engine.example.org")
    message = "ada@engine.example.org, ada_data on ENGINE: adagrad <f at 0x7f01>"
    assert storable(message) == "<user>@<host>, <user>_data on <host>: adagrad <f>"


def test_the_authors_text_is_stored_as_written(desk):
    desk.write(r'''
        @paper.claim("Lemma 1", tex=r"f'/f \le g'/g", expect="refuted")
        @tc.forall(x=tc.Real(0, 1))
        def ratio(x):
            """See /usr/share/notes and a'/b/c."""
            return tc.le(x, x * x)
    ''')
    desk.check()
    claim = desk.claims()["ratio"]
    assert (claim["tex"], claim["description"]) == (
        r"f'/f \le g'/g",
        "See /usr/share/notes and a'/b/c.",
    )
    assert claim["script"].startswith("#!/usr/bin/env python3")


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
            raise RuntimeError(f"{getpass.getuser()} {socket.gethostname()}")

        @paper.claim("Lemma 2")
        @tc.forall(x=tc.Real(0, 1))
        def fails_exactly(x):
            if type(x) is not np.float64:
                Path(os.getcwd(), "missing.txt").read_text()
            return tc.le(x, 0)

        @paper.claim("Lemma 2")
        def malformed():
            raise tc.InputError(os.getcwd())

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
    status, output = desk.check(paper=desk.folder / "notes.py", jobs=2)
    assert status == 2 and str(desk.folder / "missing.txt") in output
    assert "notes.py" in desk.claims()["opens"]["traceback"]

    files = [file for file in (desk.folder / "reports").rglob("*") if file.is_file()]
    stored = "".join(file.read_text() for file in files)
    private = ["lovelace", str(desk.folder), desk.folder.name, sys.prefix, sys.base_prefix]
    assert [name for name in private if name in stored] == []
    assert "<user> <host>" in stored or socket.gethostname() == "localhost"
