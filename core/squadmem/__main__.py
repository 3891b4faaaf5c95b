"""The `squadmem` command, and `python -m squadmem`."""

import gc
import sys


def main() -> int:
    # Hooks run in every folder and at every tool call, so they do without the command line's parser.
    if sys.argv[1:2] == ["hook"]:
        from squadmem.agents.hook_input import as_wired, run_hook
        from squadmem.encoding import use_utf8

        if wired := as_wired(sys.argv[1:]):
            use_utf8()
            gc.disable()  # It makes no cycles worth finding, even as it ends.
            event, wiring = wired
            code = run_hook(event, lambda: sys.stdin.buffer.read(64 << 20), wiring)
            gc.freeze()
            return code
    from squadmem.cli.main import main

    return main()


if __name__ == "__main__":
    raise SystemExit(main())
