def measured_tables():
    return [plan.table(name) for name in requests.paper_stages(plan)]


rule track:
    """The paper's classification and portfolios, on whatever part of a track is at hand."""
    input:
        planned(measured_tables),
        request=study_request("paper", requests.paper, plan),
    output:
        directory(plan.results / "tables" / "paper"),
    threads: 8
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Repeating the paper's experiment"
    shell:
        python("track", "{input.request:q} {threads} {output:q}")


rule paper:
    """The paper's tables and figures, with the published figures beside ours. Needs a preset."""
    input:
        rules.track.output,
    output:
        plan.results / "paper.html",
    localrule: True
    message:
        "Writing {output}"
    shell:
        python("paper", "{input:q} {output:q}")
