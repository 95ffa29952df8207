"""Errors that mean bad input or a broken protocol, and the words that messages share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what and why."""


class ParameterError(InputError):
    """A bad value, with the parameter's name kept apart so that callers can qualify it."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.name} {self.problem}"


class ContractError(Exception):
    """An agent or an environment broke its protocol."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of an error message about a misspelt `word`: the nearest known name, or else all of them."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    if nearest:
        return f"did you mean '{by_lower_case[nearest[0]]}'?"
    return "choose from: " + (", ".join(sorted(by_lower_case.values())) or "(there are none)")


def count(number: int, noun: str) -> str:
    """Such as "1 run" or "2,000 runs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
