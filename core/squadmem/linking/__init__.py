"""From a folder to its workspace and its Squad. Every hook starts here, so these modules import little."""
