"""`python -m lcs_sweeps` is `lcs`."""

import sys

from .cli import main

sys.exit(main())
