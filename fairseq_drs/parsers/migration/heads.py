"""Which code runs a stored head for anaphora, by its version."""

from fairseq_drs.parsers.anaphora import options
from fairseq_drs.parsers.anaphora.options import Head
from fairseq_drs.parsers.anaphora.resolver import Resolver
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.parsers.migration.first_head import options as first_options


def resolver_of(head: Head, settings: HeadSettings) -> Resolver:
    """The resolver that gives this head the features that it was trained with."""
    scored = first_options.scored if settings.head_version == 1 else options.scored
    return Resolver(head, settings, scored)
