"""Gives one run its verdict: by its limits, its crash, a comparison, a checker or an interactor."""
