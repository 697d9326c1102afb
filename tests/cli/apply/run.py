"""Runs each test_ function of a module in an empty folder, and prints TAP.

Usage: run.py MODULE [FUNCTION...]
"""

import contextlib
import importlib
import sys
import tempfile
import traceback

from tap import report


def find_problem(test):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        try:
            test()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            return repr(error)[:300]
    return None


module = vars(importlib.import_module(sys.argv[1]))
names = sys.argv[2:] or [name for name in module if name.startswith("test_")]
sys.exit(report({name[5:].replace("_", " "): find_problem(module[name]) for name in names}))
