"""The arguments that several commands take, and the types of their values."""

from argparse import ArgumentParser, ArgumentTypeError


def add_folder(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a result folder, or s3://BUCKET/PREFIX")


def add_request(parser: ArgumentParser) -> None:
    """The overrides that say what to run, and the folder in which their names are looked up."""
    add_overrides(parser, "Hydra overrides; commas sweep. `lcs list` has the keys")
    parser.add_argument("-m", "--multirun", action="store_true", help="accepted, and not needed")
    add_config_dir(parser)


def add_overrides(parser: ArgumentParser, purpose: str) -> None:
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help=purpose)


def add_config_dir(parser: ArgumentParser) -> None:
    purpose = "a folder with your own algorithm/, env/ or experiment/ files"
    parser.add_argument("-cd", "--config-dir", metavar="DIR", help=purpose)


def add_quiet(parser: ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress and no tables")


def add_trust(parser: ArgumentParser) -> None:
    purpose = "run the plug-ins that the folder names, even if they are not yours"
    parser.add_argument("--trust", action="store_true", help=purpose)


def add_metric(parser: ArgumentParser) -> None:
    parser.add_argument("--metric", help="the column to judge by, in place of the environment's own measure")


def whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 12:
        raise ArgumentTypeError(f"must be a whole number from 0 up, not '{text}'")
    return int(text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number from 1 up, not '{text}'")
    return int(text)
