"""Data sets, estimators, networks, evaluation and reports."""
