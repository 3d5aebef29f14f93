"""Registers each preset as an architecture, which fills in the flags that the user left out."""

from argparse import Namespace
from functools import partial

from fairseq.models import register_model_architecture

import fairseq_drs.models.lstm
import fairseq_drs.models.pointer
import fairseq_drs.models.transformer  # noqa: F401
from fairseq_drs.parsers.presets import PRESETS, Settings

_MODELS = {"lstm": "drs_lstm", "transformer": "drs_transformer", "pointer": "drs_pointer_network"}


def _fill_in(settings: Settings, args: Namespace) -> None:
    given = {name for name, value in vars(args).items() if value is not None}
    if "max_tokens" in given:
        given.add("batch_size")
    if "model_dim" in given:
        given.add("target_embed_dim")
    vars(args).update({name: value for name, value in settings.items() if name not in given})
    if getattr(args, "batch_size_valid", None) is None:
        args.batch_size_valid = getattr(args, "batch_size", None)


for _name, _settings in PRESETS.items():
    _model = _MODELS[_name.split("_")[1]]
    register_model_architecture(_model, _name)(partial(_fill_in, _settings))
