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
from theorycheck.bundled import BUNDLED, ON_REQUEST, is_bundled
from theorycheck.claims.paper import Paper
from theorycheck.claims.sources import FixedFinder, FixedLoader, Sources, gather, read_source
from theorycheck.errors import InputError
from theorycheck.formulas import TexError, read
from theorycheck.formulas.tokens import UnknownName

_active: list[Paper] = []


def _bundled_folder(name: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_papers"
    root = installed if installed.is_dir() else package.parent / "properties"
    return root / name.replace("-", "_")


def locate(argument: str | Path) -> tuple[str, Path]:
    """A paper's name, and its file or folder."""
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
    _open_to_imports(paper.import_folders, paper.sources)
    for file, text in paper.sources.items():
        linecache.cache[str(file)] = (len(text), None, text.splitlines(keepends=True), str(file))
    _active.append(paper)


def _open_to_imports(folders: list[str], sources: Sources) -> None:
    sys.path.extend(folders)
    # A bundled paper has no folders, and imports faster from its cached bytecode.
    sys.meta_path[:0] = [FixedFinder(sources)] if folders else []


def _close_to_imports(folders: list[str]) -> None:
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, FixedFinder)]
    for folder in folders:
        if folder in sys.path:
            sys.path.remove(folder)


def _deactivate() -> None:
    for paper in _active:
        files = set(map(str, paper.sources))
        for name, module in list(sys.modules.items()):
            # A claim may have imported a helper since the paper was loaded.
            if name in paper.modules or getattr(module, "__dict__", {}).get("__file__") in files:
                paper.modules[name] = sys.modules.pop(name)
        _close_to_imports(paper.import_folders)
    _active.clear()


def _natural_order(file: Path) -> list[str]:
    return [part.zfill(9) for part in re.split(r"(\d+)", file.as_posix())]


def _module_files(folder: Path) -> Iterator[Path]:
    """The folder's modules, and those of the packages in it."""
    for entry in sorted(folder.iterdir(), key=_natural_order):
        if entry.name.startswith(("_", ".", "test_", "conftest")):
            continue
        if entry.suffix == ".py":
            yield entry
        elif (entry / "__init__.py").is_file():
            yield entry / "__init__.py"
            yield from _module_files(entry)


def _own_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in [path / "__init__.py"] if file.is_file()] + list(_module_files(path))


def _run_as(name: str, file: Path, sources: Sources) -> ModuleType:
    loader = FixedLoader(name, file, sources[file])
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _import(path: Path, sources: Sources) -> list[ModuleType]:
    """Import a file, or each file of a folder, into a new package called PAPERS."""
    folder = path if path.is_dir() else path.parent
    if (path / "__init__.py") in sources:
        package = _run_as(PAPERS, path / "__init__.py", sources)
    else:
        spec = ModuleSpec(PAPERS, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        package = sys.modules[PAPERS] = importlib.util.module_from_spec(spec)
    if not path.is_dir():
        return [_run_as(f"{PAPERS}.{path.stem.replace('.', '_')}", path, sources)]
    files = (file.relative_to(path) for file in _module_files(path) if file in sources)
    names = (".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files)
    return [package, *(importlib.import_module(f"{PAPERS}.{name}") for name in names)]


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


def _paper_in(modules: list[ModuleType], path: Path) -> Paper:
    """The modules' paper. Several papers in one folder are checked as one."""
    found = [x for module in modules for x in vars(module).values() if isinstance(x, Paper)]
    papers = [paper for paper in dict.fromkeys(found) if paper.entries or paper.stubs]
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
        first.causes += [cause for cause in other.causes if cause not in first.causes]
        first.main_results += [x for x in other.main_results if x not in first.main_results]
        first.symbols = {**other.symbols, **first.symbols}
        first.transcribed_by = first.transcribed_by or other.transcribed_by
    return first


def _require_known_labels(paper: Paper) -> None:
    labels = [entry.label for entry in paper.entries]
    labels += [note.label for note in paper.notes] + list(paper.statements)
    known = {*labels, *(label.split(" (")[0] for label in labels)}
    users = [(claim.place, claim.uses) for claim in paper.claims]
    users += zip(paper.note_places, (note.uses for note in paper.notes), strict=True)
    users += [(paper.stub_places[label], stub.uses) for label, stub in paper.stubs.items()]
    lists = [(f"{place}: uses", uses) for place, uses in users]
    for where, uses in [*lists, (f"{paper.path.name}: main_results", paper.main_results)]:
        for label in uses:
            if label not in known:
                nearest = difflib.get_close_matches(str(label), sorted(known), n=1)
                hint = f'; the nearest is "{nearest[0]}"' if nearest else ""
                raise InputError(f'{where} names "{label}", an unknown label{hint}')


@cache
def _formula_problem(tex: str) -> str | None:
    """A macro that the paper did not declare only keeps its formula from being typeset."""
    try:
        read(tex)
    except UnknownName:
        return None
    except TexError as error:
        return str(error)
    return None


def _require_sound_formulas(paper: Paper) -> None:
    formulas = [(entry.place, entry.tex) for entry in paper.entries]
    formulas += zip(paper.note_places, (note.tex for note in paper.notes), strict=True)
    formulas += [(paper.stub_places[label], stub.tex) for label, stub in paper.stubs.items()]
    for place, tex in formulas:
        if tex and (problem := _formula_problem(tex)):
            raise InputError(f"{place}: the LaTeX in tex= would not render: {problem}")


def _keep_sources(paper: Paper, sources: Sources) -> None:
    """Fix the text now, since the exact run reads it later and people edit during a run."""
    imported = {module.__dict__.get("__file__") for module in paper.modules.values()}
    unforeseen = {Path(file) for file in imported if file} - sources.keys()
    paper.sources = sources | {file: read_source(file) for file in sorted(unforeseen)}
    digests = []
    for file, text in paper.sources.items():
        digests.append(hashlib.sha256(f"{file.name}\n{text}".encode()).hexdigest())
    paper.source_hash = hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def load_paper(argument: str | Path, sources: Sources | None = None) -> Paper:
    """Import a paper afresh. Raises InputError, naming the file and the line.

    With the `sources` of an earlier import, it is imported as it was then.
    """
    name, path = locate(argument)
    folders = [] if is_bundled(argument) else [f for f in (path, path.parent) if f.is_dir()]
    _deactivate()
    importlib.invalidate_caches()
    if is_bundled(argument):
        sources = {file: read_source(file) for file in _own_files(path)}
    sources = sources or gather(_own_files(path), folders)
    before, import_folders = set(sys.modules), list(map(str, folders))
    _open_to_imports(import_folders, sources)
    writes_bytecode = sys.dont_write_bytecode
    # Cached bytecode misses an edit that keeps a file's size within the same second.
    sys.dont_write_bytecode = writes_bytecode or not is_bundled(argument)
    try:
        modules = _import(path, sources)
    except (Exception, SystemExit) as error:
        raise _import_failure(error, path) from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
        new = {key: sys.modules[key] for key in sorted(sys.modules.keys() - before)}
        own = {
            key: sys.modules.pop(key) for key in new if is_users(getattr(new[key], "__dict__", {}))
        }
        _close_to_imports(import_folders)
    paper = _paper_in(modules, path)
    paper.name, paper.path, paper.modules, paper.import_folders = name, path, own, import_folders
    _keep_sources(paper, sources)
    activate(paper)
    _require_known_labels(paper)
    _require_sound_formulas(paper)
    paper.declared_causes = paper.stored_causes()
    return paper
