"""Search by meaning. Only `model` and `passages` can be imported without the `meaning` extra."""
