"""Search by meaning. Only `nearness` needs the `meaning` extra to be imported."""
