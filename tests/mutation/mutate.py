"""Run the tests against each mutant, and fail on a survivor that explained.toml does not list.

pytest runs once, to see which lines each test reaches. The mutants then take turns in a fork of
that process, and each meets only the tests that reach it. No source file is ever written.
"""

import argparse
import contextvars
import gc
import os
import re
import resource
import signal
import sys
import time
import tomllib
import traceback
from collections import Counter, defaultdict
from multiprocessing.sharedctypes import RawArray
from pathlib import Path
from types import FunctionType

import pytest
from _pytest.runner import runtestprotocol
from mutants import mutants_of

ROOT = Path(__file__).resolve().parents[2]
_ENCLOSURES = ["calculus/test_bounds", "calculus/test_enclosures"]
#: A module of the package -> the tests that must kill its mutants.
TARGETS = {
    "decide/agreement": ["decide/test_agreement", "decide/test_limits", "decide/test_integrals"],
    "decide/certificate": ["decide/test_exact_run", "decide/test_verify", "decide/test_inner"],
    "decide/entries": ["decide/test_exact_run", "decide/test_limits"],
    "decide/exact_run": [
        "decide/test_exact_run",
        "decide/test_integrals",
        "decide/test_inner",
        "decide/test_recompiling",
    ],
    "decide/judge": ["decide/test_agreement", "decide/test_logarithms", "decide/test_integrals"],
    "decide/invented": ["decide/test_invented"],
    "decide/limits": ["decide/test_limits", "decide/test_invented"],
    "decide/logarithms": ["decide/test_logarithms", "decide/test_limits"],
    "decide/means": ["decide/test_logarithms"],
    "decide/plain_run": ["decide/test_agreement", "decide/test_integrals"],
    "decide/recompiling": [
        "decide/test_recompiling",
        "decide/test_exact_run",
        "decide/test_limits",
    ],
    "decide/statements": [
        "decide/test_exact_run",
        "decide/test_trials",
        "decide/test_integrals",
        "decide/test_inner",
    ],
    "decide/trials": ["decide/test_trials", "decide/test_inner"],
    "decide/verify": ["decide/test_verify", "decide/test_recompiling", "decide/test_inner"],
    "arithmetic/scalar": [
        "arithmetic/test_exact_numbers",
        "calculus/test_enclosures",
        "arithmetic/test_unknowns",
    ],
    "arithmetic/values": ["arithmetic/test_exact_numbers", "arithmetic/test_unknowns"],
    "claims/classes/domains": ["classes/test_domains"],
    "claims/classes/members": ["classes/test_members"],
    "claims/classes/maxima": ["classes/test_members"],
    "claims/classes/tables": ["classes/test_members"],
    "arithmetic/integration/balls": [*_ENCLOSURES, "calculus/test_rough_integrals"],
    "arithmetic/integration/boxes": _ENCLOSURES,
    "arithmetic/integration/enclosures": _ENCLOSURES,
    "arithmetic/integration/formulas": _ENCLOSURES,
    "arithmetic/integration/growth": _ENCLOSURES,
    "arithmetic/integration/monomials": [*_ENCLOSURES, "calculus/test_rough_integrals"],
    "arithmetic/integration/pieces": [*_ENCLOSURES, "calculus/test_rough_integrals"],
    "claims/averages": ["decide/test_integrals"],
    **{
        f"decide/inner/{name}": ["decide/test_inner"]
        for name in ("bounding", "confirming", "linear", "regions", "subdivision")
    },
    "claims/logic": ["claims/test_logic_rules"],
    "claims/reals": ["claims/test_reals"],
    "claims/quantifiers/calls": ["claims/test_quantifiers", "decide/test_inner"],
    "claims/quantifiers/problems": ["claims/test_quantifiers", "decide/test_inner"],
    **{
        f"arithmetic/unknowns/{name}": ["arithmetic/test_unknowns"]
        for name in ("paths", "polynomials", "spans", "terms")
    },
    "scripts/intervals": ["scripts/test_intervals", "scripts/test_interval_edges"],
}
EXPLAINED = tomllib.loads(Path(__file__).with_name("explained.toml").read_text())
#: Mutant -> the kind of reason for which it may survive.
SURVIVORS = {name: each["kind"] for each in EXPLAINED["survivors"] for name in each["mutants"]}
_MOST_BYTES = 8 * 2**30
_WAITING, _STOPPED, _KILLED, _SURVIVED = range(4)
_DEATHS = {_KILLED: "killed", _STOPPED: "crashed or hung"}


def left_out_as(name):
    kinds = (each["kind"] for each in EXPLAINED["left_out"] if re.search(each["pattern"], name))
    return next(kinds, None)


class Mutation:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, files, is_repeat):
        #: Source file -> the paths of its tests.
        self.files, self.is_repeat = files, is_repeat
        self.tests_at, self.seconds, self.last_kill = defaultdict(set), {}, defaultdict(float)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo:
            # Writing the report of a failure would take longer than the test.
            self.has_failed, call.excinfo = True, None

    def passes(self, test):
        self.has_failed = False
        contextvars.copy_context().run(runtestprotocol, test, log=False)
        return not self.has_failed

    def measure(self, test):
        """Note how long a test takes, and which lines of its modules it reaches."""
        own = {str(file) for file, paths in self.files.items() if test.path in paths}

        def trace(frame, event, argument):
            if frame.f_code.co_filename not in own:
                return None
            self.tests_at[frame.f_code.co_filename, frame.f_lineno].add(test)
            return trace

        start = time.process_time()
        sys.settrace(trace)
        is_passing = self.passes(test)
        sys.settrace(None)
        self.seconds[test] = time.process_time() - start
        if not is_passing:
            pytest.exit(f"{test.nodeid} fails without any mutant", returncode=1)

    def killer(self, mutant):
        """The first test that fails. Recent killers go first, and then the quick ones."""
        for lines in (mutant.lines, mutant.function_lines):
            if tests := set().union(*(self.tests_at[str(mutant.file), line] for line in lines)):
                break
        for test in sorted(tests, key=lambda test: (-self.last_kill[test], self.seconds[test])):
            signal.setitimer(signal.ITIMER_PROF, 0.5 + 5 * self.seconds[test])
            if not self.passes(test):
                self.last_kill[test] = time.monotonic()
                return test
        return None

    def take_turns(self, mutants, fates, functions):
        """Runs in a fork. A mutant that crashes it or runs out of time stays marked stopped."""
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
        for index in range(list(fates).index(_WAITING), len(mutants)):
            with mutants[index].applied(functions):
                fates[index] = _STOPPED
                killer = self.killer(mutants[index])
            fates[index] = _KILLED if killer else _SURVIVED
            if killer and not self.passes(killer):
                return  # The mutant left damage behind, which must not kill the next.
            signal.setitimer(signal.ITIMER_PROF, 0)

    def fates(self, file, mutants):
        functions = [each for each in self.functions if each.__code__.co_filename == str(file)]
        fates = RawArray("b", len(mutants))
        while _WAITING in fates:
            if (child := os.fork()) == 0:
                try:
                    self.take_turns(mutants, fates, functions)
                except BaseException:
                    traceback.print_exc()
                    os._exit(1)
                os._exit(0)
            if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1:
                pytest.exit(f"a mutant of {file.name} could not be tried", returncode=1)
        return zip(mutants, fates, strict=True)

    def check(self, file, cache):
        """How many of a file's mutants meet each end. "stale" counts needless explanations."""
        key, mutants = f"mutation/{file.stem}", list(mutants_of(file))
        known = dict.fromkeys(cache.get(key, []), "killed") | SURVIVORS if self.is_repeat else {}
        ends = {mutant: left_out_as(mutant.name) or known.get(mutant.name) for mutant in mutants}
        for mutant, fate in self.fates(file, [each for each in mutants if not ends[each]]):
            ends[mutant] = _DEATHS.get(fate) or SURVIVORS.get(mutant.name, "unexplained")
            if ends[mutant] == "unexplained":
                print(f"unexplained, line {mutant.lines[0]}: {mutant.name}")
        counts = Counter(ends.values())
        alive = {mutant.name for mutant in mutants if ends[mutant] not in _DEATHS.values()}
        cache.set(key, sorted({mutant.name for mutant in mutants} - alive))
        for name in sorted(SURVIVORS.keys() - alive):
            if name.startswith(f"{file.stem}."):
                print(f"explained, but no survivor: {name}")
                counts["stale"] += 1
        return counts

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests cannot be collected", returncode=1)
        for test in session.items:
            self.measure(test)
        self.functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        gc.freeze()
        total = Counter()
        for file in self.files:
            counts = self.check(file, session.config.cache)
            print(f"{file.relative_to(ROOT)}: {dict(counts.most_common())}", flush=True)
            total += counts
        print(f"In all: {dict(total.most_common())}")
        session.testsfailed = total["unexplained"] + total["stale"]
        return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", help="only these, such as decide/limits")
    parser.add_argument("--again", action="store_true", help="skip the explained and the killed")
    options = parser.parse_args()
    package = ROOT / "theorycheck"
    judge = {
        str(x.relative_to(package).with_suffix("")) for x in package.glob("decide/**/[!_]*.py")
    }
    if unknown := {*options.modules, *judge} - TARGETS.keys():
        parser.error(f"TARGETS names no tests for {', '.join(sorted(unknown))}")
    files = {
        ROOT / f"theorycheck/{module}.py": [ROOT / f"tests/{name}.py" for name in TARGETS[module]]
        for module in options.modules or TARGETS
    }
    tests = sorted({str(path) for paths in files.values() for path in paths})
    sys.path.insert(0, str(ROOT))
    flags = ["-qq", "-s", "--assert=plain", "--disable-plugin-autoload"]
    flags += ["-p", "no:faulthandler", "-p", "no:warnings", "-p", "no:logging"]
    return pytest.main([*flags, *tests], [Mutation(files, options.again)])


if __name__ == "__main__":
    sys.exit(main())
