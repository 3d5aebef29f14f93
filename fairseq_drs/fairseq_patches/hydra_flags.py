"""``fairseq-hydra-train`` gives a model a config, where ours expect flags as argparse has them."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from fairseq.dataclass.utils import omegaconf_no_object_check
from fairseq.models import ARCH_MODEL_REGISTRY
from omegaconf import OmegaConf

from fairseq_drs.base.errors import DrsError


def as_flags(model: Any) -> Any:
    """The `model` part of a run's config, which a `Namespace` replaces there for the checkpoint."""
    if not OmegaConf.is_config(model):
        return model
    given: Any = OmegaConf.to_container(model, resolve=True)
    name = given.pop("_name", None) or given.get("arch")
    given.pop("arch", None)
    if name not in ARCH_MODEL_REGISTRY:
        raise DrsError(f"model._name: {name} is not an architecture.")
    parser = ArgumentParser(argument_default=SUPPRESS, allow_abbrev=False, add_help=False)
    ARCH_MODEL_REGISTRY[name].add_args(parser)
    if unknown := given.keys() - {action.dest for action in parser._actions}:
        raise DrsError(f"model.{min(unknown)}: {name} has no such setting.")
    flags = Namespace(**given, _name=name, arch=name)
    with omegaconf_no_object_check():
        model._get_parent().model = flags
    return flags
