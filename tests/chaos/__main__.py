from tests.chaos.command import command

command(prog_name="scripts/chaos")
