from tests.simulation.command import command

command(prog_name="scripts/simulate")
