"""A hook that runs after fairseq has parsed its flags. fairseq itself has none."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from typing import Any

from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.registry import REGISTRIES

Choose = Callable[[Namespace], Mapping[str, Any]]
Settle = Callable[[Namespace, set[str]], None]


def settle_flags(parser: ArgumentParser, choose: Choose, settle: Settle) -> None:
    """Have `parser` call `settle` on its result, with the names of the flags that were given.

    fairseq adds the flags of an optimiser, a scheduler or a criterion only if the command line
    names it. `choose` names those that are chosen otherwise, so that their flags are known too.
    """
    original = parser.parse_known_args

    def only_given(arguments: Any) -> Namespace:
        # argparse gives no default to a name that the namespace has already.
        flags = [action.dest for action in parser._actions]
        blank = Namespace(**dict.fromkeys(flags))
        found = vars(original(arguments, blank)[0])
        return Namespace(**{name: found[name] for name in flags if found[name] is not None})

    def parse(args: Any = None, namespace: Any = None) -> Any:
        for kind, name in choose(only_given(args)).items():
            _add_flags(parser, REGISTRIES[kind]["registry"][name])
        given = set(vars(only_given(args)))
        parsed, rest = original(args, namespace)
        settle(parsed, given)
        return parsed, rest

    vars(parser)["parse_known_args"] = parse


def _add_flags(parser: ArgumentParser, component: Any) -> None:
    if config := getattr(component, "__dataclass", None):
        gen_parser_from_dataclass(parser, config())
