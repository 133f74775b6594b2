"""Look for counterexamples in floats. It only proposes, so nothing here has to be trusted."""
