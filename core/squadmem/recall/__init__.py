"""Memory that speaks up unasked. `cue_file` runs on every tool call, so it alone imports little."""
