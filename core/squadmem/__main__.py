"""`python -m squadmem`."""

from squadmem.cli.main import main

raise SystemExit(main())
