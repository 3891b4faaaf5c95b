"""The commands and files that an entry names, and whether what an agent does is one of them. No I/O."""
