"""Importing the paper inside a worker, always in the version that the run began with."""

import random
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from theorycheck.claims.loading import load_paper
from theorycheck.claims.paper import Paper
from theorycheck.declarations import require_options_declared, set_options
from theorycheck.errors import InputError
from theorycheck.runs.messages import Assignment


def seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def import_paper(assignment: Assignment) -> Paper:
    # A paper may draw its constants from the global generators as it is imported.
    seed_global_generators(0)
    set_options(assignment.options)
    sources = {Path(file): text for file, text in assignment.sources.items()}
    paper = load_paper(assignment.paper, sources or None)
    require_options_declared(paper.name)
    if assignment.source_hash not in (None, paper.source_hash):
        raise InputError(f"the source of {paper.name} is not the one that the run began with")
    if assignment.game is None:
        return paper
    narrow = resolve_name(assignment.narrowing)
    narrowed: Paper = narrow(paper, assignment.game, assignment.horizon)
    return narrowed
