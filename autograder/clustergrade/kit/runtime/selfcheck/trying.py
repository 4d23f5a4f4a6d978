"""`try_out`: a given cell that runs the student's code, and can neither fail nor hang."""

from collections.abc import Callable

from ..timer import Stopped, Timer

SECONDS = 15
_IS_RELEASED = __name__.startswith("labkit.")


def try_out(work: Callable[[], object]) -> None:
    """Run `work`. If it fails or does not finish, say so in one line."""
    try:
        if _IS_RELEASED:
            with Timer(idle=2 * SECONDS) as timer:
                timer.run_limited(work, SECONDS)
        else:  # the grader is timing the whole cell already
            work()
    except NotImplementedError:
        _give_up("it needs an answer that is still blank")
    except NameError as error:
        _give_up(f"it needs `{error.name}`, which is not defined yet")
    except (Exception, SystemExit) as error:
        _give_up(f"it raised {type(error).__name__}: {error}")
    except Stopped:
        if not _IS_RELEASED:
            raise
        _give_up("it did not finish, and had to be stopped")


def _give_up(why: str) -> None:
    print(f"This cell was skipped, as {why.rstrip('.')}. Nothing below depends on it.")
