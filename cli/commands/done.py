from argparse import ArgumentParser

from cronpro.cli.call import Call
from cronpro.cli.screens import runs
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.views import Json

EXAMPLES = ("done 5d41c7be02a9-1",)

draw = runs.report


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the id that `claim` gave")


def run(call: Call) -> Json:
    report = call.scheduler.report(call.options.id, Outcome(succeeded=True))
    return call.viewer.report(report)
