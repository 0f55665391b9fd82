import shlex
import sys

from satscope.errors import reported
from satscope.pipeline import hooks, requests
from satscope.pipeline.lock import claim
from satscope.pipeline.plan import Plan
from satscope.pipeline.settings_files import check_settings_files


def planned(step, *arguments):
    """An input function that plans only if its rule is needed, and so never in a cluster job."""
    return reported()(lambda wildcards: [] if workflow.remote_exec else step(*arguments))


def python(script, arguments):
    """A shell command. Snakemake's `script:` would fail where Python's path holds a space."""
    words = shlex.join([sys.executable, f"{workflow.basedir}/workflow/scripts/{script}.py"])
    return f"exec {words.replace('{', '{{').replace('}', '}}')} {arguments}"


STUDY = python("study", "{input.request:q} {threads} {output:q}")
PAGE = python("page", "{output.page:q}")

with reported():
    check_settings_files(workflow.configfiles if workflow.is_main_process else ())
    plan = Plan(config, lambda: bool(workflow.executor_plugin) and not workflow.dryrun)
    lock = claim(plan.results) if workflow.is_main_process else None
