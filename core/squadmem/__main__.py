"""The `squadmem` command, and `python -m squadmem`."""

import sys


def _hook(event: str, client: str, everywhere: bool) -> int:
    from squadmem.agents.hook_input import is_for_no_workspace

    data = sys.stdin.buffer.read(64 << 20)
    if is_for_no_workspace(data, everywhere):
        return 0
    from squadmem.agents.hooks import Wiring, run_hook

    return run_hook(event, lambda: data, Wiring(client, everywhere, None))


def main() -> int:
    # Hooks run in every folder and at every tool call, so they do without the command line's parser.
    if sys.argv[1:2] == ["hook"]:
        from squadmem.agents.hook_input import as_wired
        from squadmem.encoding import use_utf8

        if wired := as_wired(sys.argv[1:]):
            use_utf8()
            return _hook(*wired)
    from squadmem.cli.main import main

    return main()


if __name__ == "__main__":
    raise SystemExit(main())
