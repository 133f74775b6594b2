"""Import a paper from a bundled name, a file or a folder."""

import difflib
import hashlib
import importlib
import importlib.util
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from theorycheck.arithmetic.recompile.modules import PAPERS, is_users
from theorycheck.claims.paper import Paper
from theorycheck.errors import InputError

BUNDLED = ("policy-regret", "low-rank")
#: Bundled too, but checked only when named.
ON_REQUEST = ("low-rank-experiments",)

_active: list[Paper] = []


def is_bundled(argument: str | Path) -> bool:
    return argument in (*BUNDLED, *ON_REQUEST)


def _bundled_folder(name: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_papers"
    root = installed if installed.is_dir() else package.parent / "properties"
    return root / name.replace("-", "_")


def _locate(argument: str | Path) -> tuple[str, Path]:
    if is_bundled(argument):
        return str(argument), _bundled_folder(str(argument))
    path = Path(argument).resolve()
    if not path.exists():
        raise InputError(
            f"unknown paper {argument}: no such file or folder, and the bundled papers are "
            + ", ".join(BUNDLED + ON_REQUEST)
        )
    if path.is_file() and path.suffix != ".py":
        raise InputError(f"{argument}: a paper is a .py file, or a folder of them")
    return (path.stem if path.is_file() else path.name), path


def activate(paper: Paper) -> None:
    """Put this paper's modules in place of the last one's: both may have a `helpers.py`."""
    if _active == [paper] or not paper.modules:
        return
    _deactivate()
    sys.modules.update(paper.modules)
    sys.path.extend(paper.import_folders)
    _active.append(paper)


def _deactivate() -> None:
    for paper in _active:
        for name in paper.modules:
            sys.modules.pop(name, None)
        for folder in paper.import_folders:
            if folder in sys.path:
                sys.path.remove(folder)
    _active.clear()


def _natural_order(file: Path) -> list[str]:
    return [part.zfill(9) for part in re.split(r"(\d+)", file.as_posix())]


def _module_names(folder: Path) -> Iterator[str]:
    """The folder's modules, and those of the packages in it."""
    for entry in sorted(folder.iterdir(), key=_natural_order):
        if entry.name.startswith(("_", ".", "test_", "conftest")):
            continue
        if entry.suffix == ".py":
            yield entry.stem
        elif (entry / "__init__.py").is_file():
            yield entry.name
            yield from (f"{entry.name}.{inner}" for inner in _module_names(entry))


def _import(path: Path) -> list[ModuleType]:
    """Import a file, or each file of a folder, into a new package called PAPERS."""
    folder = path if path.is_dir() else path.parent
    spec: ModuleSpec | None = ModuleSpec(PAPERS, None, is_package=True)
    if (path / "__init__.py").is_file():
        spec = importlib.util.spec_from_file_location(PAPERS, path / "__init__.py")
    assert spec is not None
    spec.submodule_search_locations = [str(folder)]
    package = sys.modules[PAPERS] = importlib.util.module_from_spec(spec)
    if spec.origin and spec.loader:
        spec.loader.exec_module(package)
    if path.is_dir():
        return [package, *(importlib.import_module(f"{PAPERS}.{n}") for n in _module_names(path))]
    name = f"{PAPERS}.{path.stem.replace('.', '_')}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return [module]


def users_line(error: BaseException) -> str | None:
    """ "file.py:line" for the user's last line on the way to an error."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{Path(error.filename).name}:{error.lineno}"
    places = [
        f"{Path(frame.f_code.co_filename).name}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_users(frame.f_globals)
    ]
    return places[-1] if places else None


def _import_failure(error: BaseException, path: Path) -> InputError:
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    if not isinstance(error, InputError):
        cause = f"failed to import: {type(error).__name__}: {cause}"
    return InputError(f"{users_line(error) or path.name}: {cause}")


def _gather(modules: list[ModuleType], path: Path) -> Paper:
    """The modules' paper. Several papers in one folder are checked as one."""
    found = [x for module in modules for x in vars(module).values() if isinstance(x, Paper)]
    papers = [paper for paper in dict.fromkeys(found) if paper.claims or paper.studies]
    if not papers:
        raise InputError(
            f"{path.name} holds no claims; declare one with @paper.claim, or start from "
            "`theorycheck new`"
        )
    first, *others = papers
    for other in others:
        # A file that is also imported by its plain name has run twice.
        seen = {(entry.place, entry.label) for entry in first.entries}
        for claim in other.claims:
            if (claim.place, claim.label) not in seen:
                claim.name, claim.paper = first.unused_name(claim.name), first
                first.claims.append(claim)
        for study in other.studies:
            if (study.place, study.label) not in seen:
                study.name = first.unused_name(study.name)
                first.studies.append(study)
        for note, place in zip(other.notes, other.note_places, strict=True):
            if place not in first.note_places:
                first.notes.append(note)
                first.note_places.append(place)
    return first


def _require_known_labels(paper: Paper) -> None:
    labels = [entry.label for entry in paper.entries]
    labels += [note.label for note in paper.notes] + list(paper.statements)
    known = {*labels, *(label.split(" (")[0] for label in labels)}
    users = [(claim.place, claim.uses) for claim in paper.claims]
    users += zip(paper.note_places, (note.uses for note in paper.notes), strict=True)
    for place, uses in users:
        for label in uses:
            if label not in known:
                nearest = difflib.get_close_matches(str(label), sorted(known), n=1)
                hint = f'; the nearest is "{nearest[0]}"' if nearest else ""
                raise InputError(f'{place}: uses names "{label}", an unknown label{hint}')


@cache
def _formula_problem(tex: str) -> str | None:
    from theorycheck.formulas import problem_with

    return problem_with(tex)


def _require_sound_formulas(paper: Paper) -> None:
    formulas = [(entry.place, entry.tex) for entry in paper.entries]
    formulas += zip(paper.note_places, (note.tex for note in paper.notes), strict=True)
    for place, tex in formulas:
        if tex and (problem := _formula_problem(tex)):
            raise InputError(f"{place}: the LaTeX in tex= would not render: {problem}")


def _keep_sources(paper: Paper) -> None:
    """Fix the text now, since the exact run reads it later and people edit during a run."""
    files = {module.__dict__.get("__file__") for module in paper.modules.values()}
    paper.sources = sorted((Path(file) for file in files if file), key=lambda file: file.name)
    digests = []
    for file in paper.sources:
        text = importlib.util.decode_source(file.read_bytes())
        linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
        digests.append(hashlib.sha256(f"{file.name}\n{text}".encode()).hexdigest())
    paper.source_hash = hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def load_paper(argument: str | Path) -> Paper:
    """Import a paper afresh. Raises InputError, naming the file and the line."""
    name, path = _locate(argument)
    folders = [] if is_bundled(argument) else [str(f) for f in (path, path.parent) if f.is_dir()]
    _deactivate()
    importlib.invalidate_caches()
    before, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.extend(folders)
    # Cached bytecode misses an edit that keeps a file's size within the same second.
    sys.dont_write_bytecode = writes_bytecode or not is_bundled(argument)
    try:
        modules = _import(path)
    except (Exception, SystemExit) as error:
        raise _import_failure(error, path) from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
        new = {key: sys.modules[key] for key in sorted(sys.modules.keys() - before)}
        own = {
            key: sys.modules.pop(key) for key in new if is_users(getattr(new[key], "__dict__", {}))
        }
        for folder in folders:
            if folder in sys.path:
                sys.path.remove(folder)
    paper = _gather(modules, path)
    paper.name, paper.path, paper.modules, paper.import_folders = name, path, own, folders
    activate(paper)
    _keep_sources(paper)
    _require_known_labels(paper)
    _require_sound_formulas(paper)
    return paper
