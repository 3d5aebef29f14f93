"""Running a command at most once, however often a recipe is started or killed."""

import os
import shlex
import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import lock_descriptor

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import write_lines
from fairseq_drs.base.textfiles import read_lines
from fairseq_drs.training.recipes.progress import run_logged, running

_MODULES = {
    "fairseq-drs": "fairseq_drs",
    "fairseq-preprocess": "fairseq_cli.preprocess",
    "fairseq-train": "fairseq_cli.train",
    "fairseq-generate": "fairseq_cli.generate",
}


@dataclass(frozen=True)
class Step:
    """One command of a plan."""

    name: str  # Unique within an output folder.
    command: Sequence[str]
    redone: Path | None = None  # A folder that the command cannot resume, so it starts afresh.
    advice: str = ""
    unrecorded: Sequence[str] = ()  # Flags that may differ between runs. The command's own win.

    @property
    def words(self) -> list[str]:
        return [*self.command[:2], *self.unrecorded, *self.command[2:]]

    def __str__(self) -> str:
        return shlex.join(self.words)


def run_step(
    step: Step, output: Path, places: Sequence[Path], verbose: bool, deadline: float
) -> bool:
    """Run a step unless it is done. False if the `deadline`, by `time.monotonic`, stopped it.

    `places` are folders that may move between runs.
    """
    done = output / "steps" / f"{step.name}.done"
    record = " ".join(step.command)
    for number, place in enumerate(places):
        record = record.replace(str(place), f"{{{number}}}")
    try:
        done.parent.mkdir(parents=True, exist_ok=True)
        lock = done.with_suffix(".lock").open("a")
    except OSError as error:
        raise DrsError(f"{output}: cannot write there: {error.strerror}.") from error
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            print(f"# waiting: another process is running {step.name}", flush=True)
            lock_descriptor(lock.fileno())
        if done.exists():
            if "\n".join(read_lines(done)) != record:
                raise DrsError(
                    f"{done}: this step was finished with other flags than `{step}`. "
                    "Name another --output, or remove that file to run it again."
                )
            print(f"# done before: {step.name}", flush=True)
            return True
        if step.redone:
            shutil.rmtree(step.redone, ignore_errors=True)
        program, *arguments = step.words
        command = [sys.executable, "-m", _MODULES[program], *arguments]
        # The command inherits the lock, so one that outlives a killed recipe is waited for.
        inherited = [lock.fileno()] if os.name == "posix" else []
        if verbose:
            print(f"$ {step}", flush=True)
            with running(command, deadline, pass_fds=inherited) as process:
                status, cause = process.wait(), ""
        else:
            log = output / "logs" / f"{step.name}.log"
            print(f"# {step.name}, logged in {log}", flush=True)
            status, cause = run_logged(command, f"$ {step}", log, inherited, deadline)
        if status and time.monotonic() >= deadline:
            return False
        if status:
            raise DrsError(
                f"{program} stopped with status {status}. {cause}{step.advice}"
                "Run the recipe again to go on from this step."
            )
        write_lines(done, [record])
        return True
