"""Causes faults in a simulated graph, and stops at the first answer that is not an undisturbed run's."""

from collections import Counter

import click

from tests.support.simulation.world import simulate

FAULTS_A_RUN = 250
"""Short runs, so that a seed that fails is quick to run again."""


@click.command(help=__doc__)
@click.option("--faults", default=10_000)
@click.option("--seed", default=1, help="Of the first run. Each further run takes the next.")
def main(faults, seed):
    happened = Counter()
    for run_seed, done in enumerate(range(0, faults, FAULTS_A_RUN), seed):
        try:
            happened += simulate(min(FAULTS_A_RUN, faults - done), run_seed)
        except Exception as error:
            error.add_note(f"to see it again: --seed {run_seed} --faults {FAULTS_A_RUN}")
            raise
    print(f"{faults:,} faults, and no answer was lost, doubled or changed")
    for name, number in happened.most_common():
        print(f"  {name.replace('_', ' ')}: {number:,}")


if __name__ == "__main__":
    main()
