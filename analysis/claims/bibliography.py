"""BibTeX entries for the built-in algorithms and mazes.

Each field is from a publisher's page or from another work's list of references. One that neither gave is left out.
"""

from collections.abc import Iterable

from lcs_core.envs.grid.layout import built_in_maps
from lcs_core.store.schema import checksum

_JOURNAL = "Evolutionary Computation"
_WORKSHOP = "International Workshop on Learning Classifier Systems"
_ENTRIES = {
    "wilson1985": (
        "inproceedings",
        "Wilson, Stewart W.",
        "Knowledge Growth in an Artificial Animal",
        {
            "booktitle": (
                "Proceedings of the First International Conference on Genetic Algorithms and Their Applications"
            ),
            "pages": "16--23",
        },
    ),
    "watkins1989": (
        "phdthesis",
        "Watkins, C. J. C. H.",
        "Learning from Delayed Rewards",
        {"school": "Cambridge University"},
    ),
    "sutton1990": (
        "inproceedings",
        "Sutton, Richard S.",
        "Integrated Architectures for Learning, Planning, and Reacting Based on Approximating Dynamic Programming",
        {"booktitle": "Proceedings of the Seventh International Conference on Machine Learning", "pages": "216--224"},
    ),
    "wilson1994": (
        "article",
        "Wilson, Stewart W.",
        "{ZCS}: A Zeroth Level Classifier System",
        {"journal": _JOURNAL, "volume": "2", "number": "1", "pages": "1--18", "doi": "10.1162/evco.1994.2.1.1"},
    ),
    "cliff1994": (
        "article",
        "Cliff, Dave and Ross, Susi",
        "Adding Temporary Memory to {ZCS}",
        {
            "journal": "Adaptive Behavior",
            "volume": "3",
            "number": "2",
            "pages": "101--150",
            "doi": "10.1177/105971239400300201",
        },
    ),
    "wilson1995": (
        "article",
        "Wilson, Stewart W.",
        "Classifier Fitness Based on Accuracy",
        {"journal": _JOURNAL, "volume": "3", "number": "2", "pages": "149--175"},
    ),
    "lanzi1997": (
        "inproceedings",
        "Lanzi, Pier Luca",
        "A Study of the Generalization Capabilities of {XCS}",
        {"booktitle": "Proceedings of the Seventh International Conference on Genetic Algorithms", "pages": "418--425"},
    ),
    "lanzi1998": (
        "inproceedings",
        "Lanzi, Pier Luca",
        "Adding Memory to {XCS}",
        {
            "booktitle": "Proceedings of the 1998 IEEE International Conference on Evolutionary Computation",
            "pages": "609--614",
            "doi": "10.1109/ICEC.1998.700098",
        },
    ),
    "loch1998": (
        "inproceedings",
        "Loch, John and Singh, Satinder P.",
        "Using Eligibility Traces to Find the Best Memoryless Policy in Partially Observable {M}arkov Decision "
        "Processes",
        {"booktitle": "Proceedings of the Fifteenth International Conference on Machine Learning", "pages": "323--331"},
    ),
    "miyazaki1999": (
        "inproceedings",
        "Miyazaki, Kazuteru and Kobayashi, Shigenobu",
        "Proposal for an Algorithm to Improve a Rational Policy in {POMDPs}",
        {
            "booktitle": "IEEE International Conference on Systems, Man, and Cybernetics",
            "volume": "5",
            "pages": "492--497",
        },
    ),
    "stolzmann1999": (
        "inproceedings",
        "Stolzmann, Wolfgang",
        "An Introduction to Anticipatory Classifier Systems",
        {"booktitle": _WORKSHOP, "pages": "175--194"},
    ),
    "lanzi2000": (
        "article",
        "Lanzi, Pier Luca and Wilson, Stewart W.",
        "Toward Optimal Classifier System Performance in Non-{M}arkov Environments",
        {"journal": _JOURNAL, "volume": "8", "number": "4", "doi": "10.1162/106365600568239"},
    ),
    "butz2001": (
        "inproceedings",
        "Butz, Martin V. and Wilson, Stewart W.",
        "An Algorithmic Description of {XCS}",
        {
            "booktitle": "Advances in Learning Classifier Systems",
            "series": "LNAI",
            "volume": "1996",
            "pages": "253--272",
            "doi": "10.1007/3-540-44640-0_15",
        },
    ),
    "gerard2001": (
        "misc",
        r"G{\'e}rard, Pierre and Sigaud, Olivier",
        "Adding a Generalization Mechanism to {YACS}",
        {},
    ),
    "butz2002": (
        "inproceedings",
        "Butz, Martin V. and Stolzmann, Wolfgang",
        "An Algorithmic Description of {ACS2}",
        {"booktitle": _WORKSHOP, "series": "LNAI", "volume": "2321"},
    ),
    "metivier2002": (
        "inproceedings",
        r"M{\'e}tivier, Marc and Lattaud, Claude",
        "Anticipatory Classifier System Using Behavioral Sequences in Non-{M}arkov Environments",
        {"booktitle": _WORKSHOP, "pages": "143--162"},
    ),
    "bagnall2005": (
        "incollection",
        "Bagnall, Anthony J. and Zatuchna, Zhanna V.",
        "On the Classification of Maze Problems",
        {
            "booktitle": "Foundations of Learning Classifier Systems",
            "publisher": "Springer",
            "doi": "10.1007/11319122_12",
        },
    ),
}
_ALGORITHMS = {
    "zcs": ["wilson1994"],
    "yacs": ["gerard2001"],
    "xcs": ["wilson1995", "butz2001"],
    "acs2": ["butz2002"],
    "q_learning": ["watkins1989"],
}
_MAZES = {
    "wilson1985": ("woods7",),
    "sutton1990": ("sutton",),
    "wilson1994": ("woods1", "woods7"),
    "cliff1994": ("woods14", "woods101", "woods102"),
    "wilson1995": ("woods2",),
    "lanzi1997": ("maze4", "maze5", "maze6"),
    "lanzi1998": ("maze7", "maze10"),
    "loch1998": ("littman89",),
    "miyazaki1999": ("miyazakia", "miyazakib"),
    "stolzmann1999": ("mazef1", "mazef2", "mazef3", "mazef4"),
    "lanzi2000": ("woods101half",),
    "metivier2002": ("woods100", "mazee1"),
    "bagnall2005": ("littman57", "mazee2"),
}
# No source that was at hand says that these maps are in the papers to which they are credited.
_UNCHECKED = ("woods2", "maze4", "maze5", "maze6", "maze7", "maze10", "woods101half", "sutton")


def keys_for_algorithm(name: str) -> list[str]:
    return _ALGORITHMS.get(name, [])


def keys_for_map(cells_checksum: str) -> list[str]:
    return [key for name in _names_of(cells_checksum) for key, mazes in _MAZES.items() if name in mazes]


def is_unchecked(cells_checksum: str) -> bool:
    return any(name in _UNCHECKED for name in _names_of(cells_checksum))


def _names_of(cells_checksum: str) -> list[str]:
    """A map is known by its cells, whatever its file was called."""
    return [name for name, cells in built_in_maps().items() if checksum(cells.encode()) == cells_checksum]


def bibtex(keys: Iterable[str]) -> str:
    entries = []
    for key in sorted(set(keys)):
        kind, author, title, rest = _ENTRIES[key]
        fields = {"author": author, "title": title} | rest | {"year": key[-4:]}
        entries.append(
            "".join([f"@{kind}{{{key},\n", *(f"  {name} = {{{text}}},\n" for name, text in fields.items()), "}"])
        )
    return "\n\n".join(entries)
