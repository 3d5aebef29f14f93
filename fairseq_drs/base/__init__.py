"""What every other package needs: errors, versions, threads, and reading and writing files."""
