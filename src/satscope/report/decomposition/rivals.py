"""Whether decomposition helps: alone against cheap rivals, and as the start of a CDCL solver."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.decomposition.parts import KINDS, counted
from satscope.report.run import Run
from satscope.report.wording import capitalised, count, interval_text, listed, share

_RIVALS = {
    "random": "a random assignment",
    "greedy": "greedy sweeps",
    "asat": "ASAT at equal CPU time",
    "single": "clusters of one variable",
    "louvain": "Louvain communities",
}
_BASELINES = ("random", "greedy", "asat")
_STARTS = {"plain": "plain CDCL", "greedy": "CDCL from greedy sweeps"}
_METHODS = {"decomposition": "the loop"} | _RIVALS
_SHAPES = ("circle", "square", "triangle-up", "cross", "diamond", "triangle-down")


def alone(run: Run) -> Section:
    title, rows = "The loop alone", counted(run, "decomposition", "satisfied_fraction")
    table = _comparisons(run, "satisfied_fraction", _RIVALS)
    if table.empty:
        return Section(title)
    points = table.assign(**{end: 100 * table[end] for end in ("gain", "gain_low", "gain_high")})
    overall = points[points["kind"] == "all"].set_index("rival")
    ours = rows[rows["method"] == "decomposition"]
    clustering = {
        1: "Clustering helps: the loop does worse with one variable at a time.",
        -1: "Clustering does not help: the loop does better with one variable at a time.",
        0: "There is no evidence that clustering helps the loop.",
    }[_side(overall.loc[["single"]])]
    findings = [
        Finding(
            f"The loop satisfies {ours['satisfied_fraction'].mean():.2%} of the clauses on "
            f"average, and finds a model for {share(ours['status'] == 'sat')} formulas.",
        ),
        Finding(
            _verdict("On average", overall),
            " ".join(
                [_lead(overall.loc[[r]], _RIVALS[r]) for r in _BASELINES]
                + [
                    _verdict(f"On the {kind} kind", of_kind.set_index("rival"))
                    for kind, of_kind in points[points["kind"] != "all"].groupby("kind")
                ]
            ),
        ),
        Finding(
            clustering,
            " ".join(_lead(overall.loc[[r]], _RIVALS[r]) for r in ("single", "louvain"))
            + " Both rivals are the same loop with other clusters.",
        ),
    ]
    columns = [
        Column("ours", "The loop", ".2%"),
        Column("theirs", "The rival", ".2%"),
        Column("gain", "Lead, points", "+.2f"),
    ]
    caption = "The mean share of satisfied clauses, on the same formulas."
    listing = _listing("rivals", "Against each rival", caption, columns, points, "+.2f")
    return Section(title, findings, [listing, _by_family(rows)])


def with_cdcl(run: Run) -> Section:
    title, rows = "As the start of CDCL", counted(run, "decomposition_cdcl", "conflicts")
    solved = _comparisons(run, "solved", _STARTS)
    if solved.empty:
        return Section(title)
    budget = run.table("decomposition_cdcl").settings["decomposition"]["conflicts"]
    costs = pd.concat([_comparisons(run, cost, _STARTS) for cost in ("conflicts", "seconds")])
    plain = "rival == 'plain' and kind == 'all'"
    counts, conflicts = solved.query(plain), costs.query(f"{plain} and measure == 'conflicts'")
    seconds = costs.query(f"{plain} and measure == 'seconds'")
    sides = {_side(row) for row in (counts, conflicts, seconds)} - {0}
    headline = {
        (): "There is no evidence that decomposition helps CDCL.",
        (1,): "Decomposition helps CDCL.",
        (-1,): "Decomposition does not help CDCL: it does worse than plain CDCL.",
        (-1, 1): "Decomposition helps CDCL by one measure, and hurts it by another.",
    }[tuple(sorted(sides))]
    details = [
        f"Within {count(budget, 'conflict')} CaDiCaL solves {row['ours'] * row['formulas']:.0f} of "
        f"{count(row['formulas'], 'formula')} from the loop’s phases, and "
        f"{row['theirs'] * row['formulas']:.0f} from its own ({_gain(row, '+.1%')})."
        for _, row in counts.iterrows()
    ] + [
        f"On the {row['formulas']:,} that either solves, plain CDCL’s {row['measure']} differ by "
        f"{_gain(row, '+.0%')}."
        for _, row in pd.concat([conflicts, seconds]).iterrows()
    ]
    findings = [Finding(headline, " ".join(details))]
    answers = rows.groupby("instance")["status"].agg(set)
    wrong = [
        str(n) for n, found in answers.items() if "wrong" in found or {"sat", "unsat"} <= found
    ]
    if wrong:
        findings.append(Finding("CaDiCaL gave a wrong answer.", f"See {listed(wrong)}.", "alarm"))
    columns = [
        Column("measure", "Measure"),
        Column("ours", "From the loop", ".4g"),
        Column("theirs", "The rival", ".4g"),
        Column("gain", "Gain", "+.1%"),
    ]
    caption = (
        "Solved is a share of the formulas. Conflicts (plus 1) and CPU seconds are geometric means "
        "over the formulas that either side solves, the other at its budget, and their gain is how "
        "much more the rival needs. Seconds include finding the phases."
    )
    table = pd.concat([solved, costs])
    listing = _listing("cdcl", "Against other starting phases", caption, columns, table, "+.1%")
    return Section(title, findings, [listing, *_conflicts(rows, budget)])


def _comparisons(run: Run, measure: str, names: dict[str, str]) -> pd.DataFrame:
    rows = run.rows("decomposition_comparisons")
    rows = rows[rows["measure"] == measure].assign(name=lambda r: r["rival"].map(names))
    order = {rival: rank for rank, rival in enumerate(names)}
    return rows.sort_values("rival", key=lambda rivals: rivals.map(order), kind="stable")


def _side(rows: pd.DataFrame) -> int:
    """1 if the interval in the only row favours the loop, -1 if the rival, and otherwise 0."""
    return int((rows["gain_low"] > 0).any()) - int((rows["gain_high"] < 0).any())


def _verdict(opening: str, by_rival: pd.DataFrame) -> str:
    """`... it beats a and b, and loses to c.`, for the baselines."""
    if by_rival["gain_low"].isna().all():
        return f"{opening} it cannot be ranked against the baselines: there are too few formulas."
    verbs = {1: "beats", -1: "loses to", 0: "shows no clear difference from"}
    groups = (
        (verb, [_RIVALS[r] for r in _BASELINES if _side(by_rival.loc[[r]]) == side])
        for side, verb in verbs.items()
    )
    results = ", and ".join(f"{verb} {listed(names)}" for verb, names in groups if names)
    return f"{opening} it {results}."


def _interval(row: pd.Series, number: str) -> str:
    return "too few formulas" if pd.isna(row["gain_low"]) else interval_text(row, "gain", number)


def _gain(row: pd.Series, number: str) -> str:
    return f"{row['gain']:{number}}, interval: {_interval(row, number)}"


def _lead(rows: pd.DataFrame, rival: str) -> str:
    row = rows.iloc[0]
    return (
        f"Its mean lead over {rival} is {row['gain']:+.2f} points ({_interval(row, '+.2f')}); "
        f"it is ahead on {row['wins']:,} and behind on {row['losses']:,}."
    )


def _listing(
    name: str, title: str, caption: str, values: list[Column], rows: pd.DataFrame, number: str
) -> Listing:
    shown = rows.assign(
        name=rows["name"].map(capitalised),
        interval=[_interval(row, number) for _, row in rows.iterrows()],
    )
    columns = [
        Column("name", "Rival"),
        Column("kind", "Kind"),
        Column("formulas", "Formulas", ",d"),
        *values,
        Column("interval", "95% interval"),
        Column("wins", "Wins", ",d"),
        Column("losses", "Losses", ",d"),
    ]
    return Listing(f"decomposition-{name}", title, caption, columns, shown.reset_index(drop=True))


def _by_family(rows: pd.DataFrame) -> Figure:
    means = rows.groupby(["family", "method"], as_index=False)["satisfied_fraction"].mean()
    means["false"] = 100 * (1 - means["satisfied_fraction"])
    order = means[means["method"] == "decomposition"].sort_values("false")["family"]
    means = means.assign(
        row=means["family"].map(charts.keys(order)), method=means["method"].map(_METHODS)
    )
    names = list(_METHODS.values())
    colours = [charts.COLOURS[0], charts.DARK_GREY, *charts.COLOURS[1:5]]
    ticks = [t for t in (0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100) if t <= means["false"].max()]
    chart = (
        alt.Chart(charts.ROWS, width=720, height=alt.Step(16 if len(order) > 20 else 26))
        .mark_point(filled=True, size=60, opacity=0.85)
        .encode(
            alt.X("false:Q", title="false clauses (%)")
            .scale(type="symlog", constant=0.01, nice=False, padding=10)
            .axis(values=ticks, format="~g"),
            alt.Y("row:N", title=None).axis(labelExpr=charts.NAME_OF_KEY, grid=True),
            alt.Color("method:N", title=None).scale(domain=names, range=colours),
            alt.Shape("method:N", title=None).scale(domain=names, range=_SHAPES),
            tooltip=["family:N", "method:N", "false:Q"],
        )
    )
    caption = "Each family’s mean; further left is better. The scale is logarithmic above 0.01%."
    return Figure("decomposition-families", "Clauses left false", caption, chart, means)


def _conflicts(rows: pd.DataFrame, budget: int) -> list[Figure]:
    wide = rows.dropna(subset="kind").pivot(
        index=["instance", "kind"], columns="phases", values="conflicts"
    )
    pairs = (wide.reindex(columns=["plain", "decomposition"]).dropna() + 1).reset_index()
    if pairs.empty:
        return []
    scale = alt.Scale(type="log", domain=[0.8, 1.25 * (budget + 1)], nice=False)
    axis = alt.Axis(values=[10**power for power in range(10)], format="~s")
    x = alt.X("plain:Q", title="conflicts + 1, plain CDCL", scale=scale, axis=axis)
    title = "conflicts + 1, from the loop’s phases"
    ends = alt.sequence(1, budget + 2, budget, as_="plain")
    diagonal = alt.Chart(ends).mark_line(color=charts.GREY)
    points = alt.Chart(charts.ROWS).mark_point(filled=True, size=45, opacity=0.7)
    chart = alt.layer(
        diagonal.encode(x, alt.Y("plain:Q", title=title, scale=scale, axis=axis)),
        points.encode(
            x,
            alt.Y("decomposition:Q", title=title, scale=scale, axis=axis),
            alt.Color("kind:N", title="kind").scale(domain=KINDS, range=charts.COLOURS[:2]),
            alt.Shape("kind:N", title="kind").scale(domain=KINDS, range=_SHAPES[::2]),
            tooltip=["instance:N", "plain:Q", "decomposition:Q"],
        ),
        width=420,
        height=420,
    )
    caption = (
        "A point is a formula, and below the diagonal the loop’s phases save conflicts. "
        f"Runs end at {count(budget, 'conflict')}, on the top and right edges. Those on the other "
        "two end without a conflict, as when CaDiCaL’s opening guesses succeed."
    )
    return [Figure("decomposition-conflicts", "Conflicts to an answer", caption, chart, pairs)]
