#!/usr/bin/env python3
"""Runs the suites of a conform.yaml in parallel shards, and merges, compares and shows results."""

import argparse
import importlib
import os
import sys
import traceback

from conform_suite.status import INTERNAL, NO_VERDICT, ToolError, complain

# Each is a module of conform_suite with add_arguments(parser) and main(options) -> int.
COMMANDS = {
    "fetch": "download the official corpora and check them against their pins",
    "plan": "list the tasks that run would start",
    "run": "run suites in parallel shards, and keep the results in a folder",
    "merge": "prove that shards make up one run, and print its summary",
    "diff": "list the cases that two runs judge differently",
    "report": "write runs side by side as one HTML page",
}


def run_command(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="conform-suite", description=__doc__, allow_abbrev=False)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if argv[:1] == [name]:  # Importing the others would double the time to start.
            module = importlib.import_module(f"conform_suite.{name}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    options = parser.parse_args(argv)
    exit_code: int = options.main(options)
    return exit_code


def main(argv: list[str]) -> int:
    """No trouble may end in Python's own exit 1, which here says that a case failed."""
    try:
        exit_code = run_command(argv)
        sys.stdout.flush()
        return exit_code
    except ToolError as error:
        complain(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        complain("interrupted")
        return NO_VERDICT
    except OSError as error:
        complain(str(error))
        # Or Python would try once more to write what is pending, and exit 120.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    except Exception:
        traceback.print_exc()
    return INTERNAL


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
