"""Version 1 of the head, which scores pairs of words. Folders of format 2 have it."""
