"""Fetch and unpack the official archive of a PMB release."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_drs.data.download import OFFICIAL_SITE, archive_name, download, is_release
from fairseq_drs.drs.releases import RELEASE_NAMES


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("release", choices=RELEASE_NAMES, metavar="RELEASE", help=", ".join(RELEASE_NAMES))
    add("-o", "--output", type=Path, metavar="FOLDER", help="default: the archive's name")
    add("--url", default=OFFICIAL_SITE, help="where the archives are (default: %(default)s)")


def run(args: Namespace) -> None:
    output = args.output or Path(archive_name(args.release))
    if is_release(output):
        print(f"{output} already holds a release, which is left as it is.")
        return
    download(args.release, output, args.url)
    print(f"PMB {args.release} is in {output}. Its annotations are ODC-BY 1.0: credit the PMB.")
