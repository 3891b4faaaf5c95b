"""The `squadmem` command, and `python -m squadmem`."""

import sys


def main() -> int:
    # Hooks run in every folder. Where they have nothing to do, they end before the command line loads.
    if sys.argv[1:2] == ["hook"]:
        from squadmem.agents.hook_input import is_for_no_workspace

        if is_for_no_workspace(sys.argv[2:]):
            return 0
    from squadmem.cli.main import main

    return main()


if __name__ == "__main__":
    raise SystemExit(main())
