"""Reference implementations of learning algorithms. They know nothing of claims or reports."""
