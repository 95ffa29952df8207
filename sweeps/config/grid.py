"""A grid: a value or an axis under each key. Overrides, experiment files and a study's arms all become grids."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lcs_core import InputError

from .values import Settings, count_of, values_of, without

TYPED = ""
"""The place of a key from the command line."""


@dataclass(frozen=True)
class Grid:
    """Its configurations are every combination of its axes.

    Attributes:
        settings: By dotted key, in the order in which they apply.
        paired: Axes of one length, which advance together.
        removed: What a ~ takes from the options' own files: each key with the value that it must have, or UNSET.
        places: Where each key was last written, for errors.
        added: The keys that came with a +.
        own: The keys that were written for this grid alone, and so must apply to it.
        overriding: The keys from `hydra.sweeper.params`, which win over the plain values of every file.
        written_for: For each parameter whose group was chosen anew by a later layer, the earlier choice or None.
        warnings: What was doubtful in its text.
    """

    settings: Settings = field(default_factory=dict)
    paired: Settings = field(default_factory=dict)
    removed: Settings = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    added: frozenset[str] = frozenset()
    own: frozenset[str] = frozenset()
    overriding: frozenset[str] = frozenset()
    written_for: Settings = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len({count_of(value) for value in self.paired.values()}) > 1:
            lengths = ", ".join(f"{key} has {count_of(value)}" for key, value in self.paired.items())
            raise InputError(f"Paired lists must be equally long, but {lengths}")

    def __or__(self, other: "Grid") -> "Grid":
        """These settings, with the other's in place of any that have the same key."""
        settings, paired, removed = self.settings, self.paired, dict(self.removed)
        for key, expected in other.removed.items():
            settings, paired = without(settings, key, expected), without(paired, key, expected)
            if key not in self.values:  # or else the option's value is the default to go back to
                removed[key] = expected
        taken = other.values
        return Grid(
            {key: value for key, value in settings.items() if key not in taken} | other.settings,
            {key: value for key, value in paired.items() if key not in taken} | other.paired,
            removed,
            self.places | other.places,
            self.added | other.added,
            self.own | other.own,
            self.overriding | other.overriding,
            {key: choice for key, choice in self.written_for.items() if key not in taken},
            self.warnings + other.warnings,
        )

    def under(self, layer: "Grid") -> "Grid":
        """As `|`, for a layer that may choose other options than those for which these parameters were written."""
        values = self.values
        groups = {key: key.partition(".")[0] for key in values if "." in key}
        earlier = {key: values.get(group) for key, group in groups.items() if group in layer.places}
        return replace(self, written_for=earlier | self.written_for) | layer

    @property
    def values(self) -> Settings:
        """Paired or not."""
        return self.settings | self.paired

    @property
    def typed(self) -> set[str]:
        return {key for key, place in self.places.items() if place == TYPED}

    @property
    def rows(self) -> int:
        return next((count_of(value) for value in self.paired.values()), 1)

    def unpaired(self) -> Iterator["Grid"]:
        """A plain grid for each row of the paired values."""
        for row in range(self.rows):
            values = {key: values_of(value)[row] for key, value in self.paired.items()}
            yield replace(self, settings=self.settings | values, paired={})

    @contextmanager
    def naming_places(self) -> Iterator[None]:
        """Meanwhile, an error starts with the place of the first key that it names."""
        try:
            yield
        except InputError as error:
            words = re.findall(r"\w+(?:\.\w+)*", message := str(error))
            place = next((self.places[word] for word in words if word in self.places), TYPED)
            if place == TYPED or message.startswith(place):
                raise
            raise InputError(f"{place}: {message}") from error
