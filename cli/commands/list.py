from argparse import ArgumentParser

from cronpro.cli import flags
from cronpro.cli.call import Call
from cronpro.cli.help import Help
from cronpro.cli.screens import jobs
from cronpro.core.operations.jobs import JobTable, Listing, job_table, list_jobs

EXAMPLES = ("list", "list --archived --json")

draw = jobs.listing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--archived", action="store_true", help=Help("include the archived jobs", "包括已归档的任务")
    )
    flags.fire_count(
        parser,
        None,
        Help(
            "fire times for each job in JSON (default: 5; past 1,000 jobs, 1)",
            "JSON 中每个任务列出的触发次数（默认 5；超过 1,000 个任务时为 1）",
        ),
    )


def run(call: Call) -> Listing | JobTable:
    given = call.options
    if call.as_json:
        return list_jobs(call.engine, archived=given.archived, count=given.count)
    return job_table(call.engine, archived=given.archived)
