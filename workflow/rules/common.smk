import sys

from satscope.errors import InputError
from satscope.pipeline.plan import Plan
from satscope.progress import say


def or_exit(step, *arguments, **keywords):
    """Run a step of planning; a fault in the user's input ends the run with just its message."""
    try:
        return step(*arguments, **keywords)
    except (InputError, OSError) as error:
        sys.exit(f"satscope: {error}")


def planned(step, *arguments, **keywords):
    """An input function that plans only if its rule is needed, and so never in a cluster job."""
    return lambda wildcards: or_exit(step, *arguments, **keywords)


plan = or_exit(Plan, config)
