"""The full-screen app: a thin face on the squadmem core."""
