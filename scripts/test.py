"""Set up .venv and run the tests. Any arguments go to pytest."""

import sys

import environment

if __name__ == "__main__":
    environment.set_up()
    # A file's tests stay in one process, which trains the models that they share once.
    parallel = ("--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile")
    environment.run("python", "-m", "pytest", *parallel, *sys.argv[1:])
