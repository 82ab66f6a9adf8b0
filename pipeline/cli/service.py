from pathlib import Path
from typing import Any

import click

from pipeline.cli import options


@click.command()
@click.option("--user", "is_user", is_flag=True, help="For `systemctl --user`.")
@options.daemon
def service(is_user: bool, **flags: Any) -> int:
    """Print a systemd unit for this installation.

    A system unit uses /var/lib/pipeline/inbox and /var/lib/pipeline/outbox, unless others are set.
    """
    from pipeline.daemon.unit import CONFIG_FOLDER, STATE_FOLDER, Service, unit_text
    from pipeline.settings import FILE, flag_of, from_environment, variable_of
    from pipeline.wiring import Wiring

    settings = options.settings_for(**flags)
    if not is_user:
        unset = {"inbox", "outbox"} - settings.model_fields_set
        settings = settings.model_copy(update={name: STATE_FOLDER / name for name in unset})
    context = Wiring(settings).job_context()
    arguments = []
    for name, value in flags.items():
        if value is not None and name not in ("inbox", "outbox"):
            arguments += [flag_of(name)] if value is True else [flag_of(name), str(value)]
    has_home = is_user or FILE.exists() or settings.problems.exists()
    home = Path.cwd() if has_home else CONFIG_FOLDER
    described = Service(
        inbox=Path(context.inbox),
        outbox=Path(context.outbox),
        home=home,
        problems=home / settings.problems,
        flags=arguments,
        environment={variable_of(key): value for key, value in from_environment().items()},
        is_user=is_user,
        runs_programs=settings.run_programs,
        uses_network=settings.cluster is not None,
    )
    click.echo(unit_text(described), nl=False)
    return 0
