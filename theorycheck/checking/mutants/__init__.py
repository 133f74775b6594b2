"""What a survivor is worth: weaken it as a paper might have slipped, and see if the search notices.

`sites` compiles a watched copy of the user's code, and `formulas` records how that copy computes
each bound, so that one run gives the claim under every mutant. `probing` measures them, `hunt`
searches for those that are still open, and `evidence` and `unbounded` say when one is caught.
Nothing here bears on a verdict: what it finds about the claim itself goes to the usual search.
"""
