"""Set up .venv and run the tests. Any arguments go to pytest."""

import sys

import environment

if __name__ == "__main__":
    environment.set_up()
    environment.run("python", "-m", "pytest", *sys.argv[1:])
