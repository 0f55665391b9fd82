"""The region round a variable: its local density, and its Hamming or Euclidean neighbours."""

from satscope.csr import Indices
from satscope.kernel import kernel
from satscope.studies.decomposition.propagation import Rest


@kernel
def local_density(rest: Rest, variable: int) -> int:
    """The live clauses that a variable shares with each other one, summed over those."""
    density, bounds = 0, rest.occurrence_starts
    for at in range(bounds[2 * variable], bounds[2 * variable + 2]):
        clause = rest.occurrences[at]
        if rest.free[clause] and rest.starts[clause + 1] - rest.starts[clause] <= rest.cap:
            density += rest.free[clause] - 1
    return density


@kernel
def neighbours(
    rest: Rest, centre: int, hamming: bool, radius: int, shared: Indices, members: Indices
) -> int:
    """List those within the radius in `members[1:end]`, and return the end. `shared` stays 0."""
    starts, bounds, found = rest.starts, rest.occurrence_starts, 1
    for at in range(bounds[2 * centre], bounds[2 * centre + 2]):
        clause = rest.occurrences[at]
        if rest.free[clause] and starts[clause + 1] - starts[clause] <= rest.cap:
            for place in range(starts[clause], starts[clause + 1]):
                other = rest.codes[place] >> 1
                if other != centre and not rest.values[other]:
                    if not shared[other]:
                        members[found] = other
                        found += 1
                    shared[other] += 1
    end = 1
    for at in range(1, found):
        other = members[at]
        members[end] = other
        if hamming:
            end += shared[other] >= radius
        else:
            end += abs(other - centre) <= radius
        shared[other] = 0
    return end
