"""Which files in a folder are its report."""

from pathlib import Path

#: Lists the figures and scripts of the last report, since other files may lie beside them.
MANIFEST = ".report-files"
PAGES = ("report.html", "report.pdf", "appendix.pdf", "referee.md")


def remove_report(folder: Path) -> bool:
    """Whether there was one. The manifest only picks among two folders' files."""
    if not (folder / MANIFEST).is_file():
        return False
    listed = (folder / MANIFEST).read_text("utf-8", errors="replace").split()
    for file in [*folder.glob("figures/*"), *folder.glob("scripts/*")]:
        if file.relative_to(folder).as_posix() in listed:
            file.unlink()
    for name in (*PAGES, MANIFEST):
        (folder / name).unlink(missing_ok=True)
    return True
