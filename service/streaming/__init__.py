"""Following games as they happen, with one Redis connection for all the viewers of a process."""
